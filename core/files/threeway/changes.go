package threeway

import (
	"cmp"
	"context"
	"slices"

	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// Changes are the part of the change that the directory still lacks.
type Changes struct {
	Tree
	// Items are the paths to choose from. Each has the wanted version as Was.
	Items pool.Differences

	about     map[string]*About
	composers []Composer
}

// About is what there is to know of an item beyond its two versions. Most items need none.
type About struct {
	Notes []string
	// Conflict says that the directory has changed there too.
	Conflict bool
	// Doubt says why the change may be someone else's, and Obstacle why it cannot be made. Each is the rest of "it …".
	Doubt, Obstacle string
	// InUse says that the obstacle is a program, and so will pass.
	InUse bool
	// Group names the items that go together or not at all.
	Group string
	// Attendant says that another item of its group speaks for it.
	Attendant bool
	// RunsCode says that what is there now can run code on the host.
	RunsCode bool
	// Loss says that the first note names something that is gone.
	Loss bool
	// Opaque says that its lines mean nothing to a reader.
	Opaque bool
	// Virtual says that it stands for no one file. A Composer knows what to write for it, if anything.
	Virtual bool
	// Text, if not nil, is to be written in place of the wanted version.
	Text []byte
}

// A Composer adds the edits that follow from a choice among the items.
type Composer func(ctx context.Context, chosen pool.Differences, edits *Edits) error

// New lists the differences that are part of the change, but for those that the caller deals with itself.
func New(t Tree, isPlain func(path string) bool) *Changes {
	c := &Changes{Tree: t, about: map[string]*About{}}
	c.Items = t.Wanted.Differences.Only(func(d pool.Difference) bool { return isPlain(d.Path) && t.InChange(d) })
	if len(t.Base.Differences)+len(t.Base.Unknown) == 0 {
		return c
	}
	// What has taken the place of a directory stands in the way of all that is wanted in it.
	inTheWay := map[string]bool{}
	for _, d := range t.Base.Differences {
		if d.Now.IsLeaf() {
			inTheWay[d.Path] = true
		}
	}
	for _, d := range c.Items {
		if t.Diverged(d.Path) || pathtable.AtOrBelow(inTheWay, d.Path) {
			c.Amend(d.Path).Conflict = true
		}
	}
	return c
}

// About returns what is known of an item.
func (c *Changes) About(path string) About {
	if about := c.about[path]; about != nil {
		return *about
	}
	return About{}
}

// Amend returns what is known of an item, to be added to.
func (c *Changes) Amend(path string) *About {
	if c.about[path] == nil {
		c.about[path] = &About{}
	}
	return c.about[path]
}

// Add lists more items.
func (c *Changes) Add(items pool.Differences) { c.Items = c.Items.With(items) }

// Drop stops listing some items.
func (c *Changes) Drop(drop func(pool.Difference) bool) {
	c.Items = c.Items.Only(func(d pool.Difference) bool { return !drop(d) })
}

// Compose has a composer take part in every choice.
func (c *Changes) Compose(composer Composer) { c.composers = append(c.composers, composer) }

// Join makes some items one group. If conflict is set, or any of them is a conflict, all are.
func (c *Changes) Join(group string, items pool.Differences, conflict bool) {
	conflict = conflict || slices.ContainsFunc(items, func(d pool.Difference) bool { return c.About(d.Path).Conflict })
	for _, d := range items {
		about := c.Amend(d.Path)
		about.Group, about.Conflict = group, conflict
	}
}

// SpreadDoubts gives the doubt about any item of a group to all of them.
func (c *Changes) SpreadDoubts() {
	doubts := map[string]string{}
	for _, d := range c.Items {
		if about := c.About(d.Path); about.Group != "" {
			doubts[about.Group] = cmp.Or(doubts[about.Group], about.Doubt)
		}
	}
	for _, about := range c.about {
		about.Doubt = cmp.Or(about.Doubt, doubts[about.Group])
	}
}

// DropDoubts is for a caller that wants the whole change, whoever made it.
func (c *Changes) DropDoubts() {
	for _, about := range c.about {
		about.Doubt = ""
	}
}

// WithGroups adds to a choice the rest of each group that it has a part of.
func (c *Changes) WithGroups(chosen pool.Differences) pool.Differences {
	groups := map[string]bool{}
	for path, about := range c.about {
		if about.Group != "" && chosen.Has(path) {
			groups[about.Group] = true
		}
	}
	if len(groups) == 0 {
		return chosen
	}
	return c.Items.Only(func(d pool.Difference) bool { return groups[c.About(d.Path).Group] || chosen.Has(d.Path) })
}

// Virtual makes an item that stands for no one file. The two flags say which versions have it.
func Virtual(path string, kind disk.Mode, wanted, now bool) pool.Difference {
	d := pool.Difference{Path: path}
	if wanted {
		d.Was = newEntry(path, kind)
	}
	if now {
		d.Now = newEntry(path, kind)
	}
	return d
}
