package doctor

import (
	"slices"

	"example.com/quarters/core/client"
	"example.com/quarters/core/space"
)

// Checkup is all that there is to say of one space.
type Checkup struct {
	Findings     []Finding
	Repositories []client.Repository
}

// CheckUp examines a space, and the repositories in its directories.
func CheckUp(store space.Store, listed space.Listed) Checkup {
	repositories, troubles := Repositories(store, listed)
	return Checkup{Findings: append(Check(store, listed), troubles...), Repositories: repositories}
}

// Wrong lists the findings that are more than a note.
func (c Checkup) Wrong() []Finding {
	return slices.DeleteFunc(slices.Clone(c.Findings), func(f Finding) bool { return f.Severity == Note })
}
