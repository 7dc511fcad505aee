package pool

import (
	"os"
	"slices"
)

// Collect deletes the objects that none of those indexes needs. While one cannot be read, it deletes nothing.
func (p *Pool) Collect(indexes []Digest) (done bool, err error) {
	need, known := p.Usage().Of(indexes)
	if !known {
		return false, nil
	}
	return true, p.KeepOnly(need)
}

// KeepOnly deletes all other objects.
func (p *Pool) KeepOnly(need *Need) error {
	intact := slices.DeleteFunc(slices.Clone(p.batches), func(batch string) bool { return !isIntact(batch) })
	garbage := p.spare
	for number := range p.objects {
		if !need.has(number) {
			garbage = append(garbage, p.pathOf(&p.objects[number]))
		}
	}
	for _, path := range garbage {
		if err := os.Remove(path); err != nil {
			return err
		}
		_ = os.Remove(path + damagedSuffix) // few have one
	}
	for _, batch := range intact {
		if !isIntact(batch) {
			markIntact(batch)
		}
	}
	for _, batch := range p.batches {
		_ = os.Remove(batch) // only an empty one goes
	}
	return nil
}
