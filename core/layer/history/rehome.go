package history

import (
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/space"
)

// Rehome lets the applies to a home be undone after that home has moved. It can be repeated.
func Rehome(sp space.Space, from, to string) error {
	numbers, err := Numbers(sp)
	if err != nil {
		return err
	}
	for _, number := range numbers {
		record, err := LoadSteps(Dir(sp, number))
		if err != nil {
			continue // it could not be undone before, and an undo says why
		}
		for i := range record.Steps {
			step := &record.Steps[i]
			step.Path = step.Path.Moved(from, to)
			step.Rel = step.Rel.Moved(inventory.HeldPlace(from), inventory.HeldPlace(to))
			step.Taken = step.Taken.Moved(inventory.HeldPlace(from), inventory.HeldPlace(to))
		}
		if err := record.Save(Dir(sp, number)); err != nil {
			return err
		}
	}
	return nil
}
