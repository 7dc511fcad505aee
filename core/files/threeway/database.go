package threeway

import (
	"fmt"
	"slices"
	"strings"

	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/sqlite"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
)

// JoinDatabases makes each SQLite database and its logs one group, since a log fits only one version of its database.
// It returns the databases that are among the items.
func (c *Changes) JoinDatabases() (databases []string) {
	var added pool.Differences
	dropped := map[string]bool{}
	for _, database := range c.databases() {
		files := sqlite.Files(database)
		// Any reader rewrites the shared memory.
		counted := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return strings.HasSuffix(file, sqlite.SharedMemory) })
		unknown := slices.ContainsFunc(counted, func(file string) bool { return pathtable.AtOrBelow(c.Wanted.Unknown, file) })
		if unknown || !slices.ContainsFunc(counted, c.isWritten) {
			for _, file := range files {
				dropped[file] = true
			}
			continue
		}
		members := c.filesOf(database)
		if len(members) == 1 && c.About(database).Virtual {
			continue
		}
		c.Join(database, members, slices.ContainsFunc(counted, c.Diverged))
		added, databases = append(added, members...), append(databases, database)
	}
	c.Drop(func(d pool.Difference) bool { return dropped[d.Path] })
	c.Add(added)
	return databases
}

// filesOf gives the items of one database. The first is the database itself, even if only a log differs.
func (c *Changes) filesOf(database string) (members pool.Differences) {
	for _, file := range sqlite.Files(database) {
		d, differs := c.Wanted.Differences.Find(file)
		switch about := c.Amend(file); {
		case file == database && !differs:
			about.Virtual = true
			members = append(members, Virtual(file, disk.Regular, true, true))
		case differs:
			about.Attendant = file != database
			about.Conflict = about.Conflict && !strings.HasSuffix(file, sqlite.SharedMemory)
			members = append(members, d)
		}
	}
	if len(members) > 1 {
		c.Amend(database).Notes = []string{"a database and its log, which go together"}
	}
	return members
}

// isWritten reports whether the change has written to one of a database's files. An empty log that has come or gone is no
// write. A log that only the base has is one: whoever opened the database next has moved it in.
func (c *Changes) isWritten(path string) bool {
	if _, isLog := sqlite.DatabaseOf(path); !isLog {
		return c.Items.Has(path)
	}
	wanted, base := c.Entry(c.Wanted, path), c.Entry(c.Base, path)
	holdsWrites := (wanted != nil && wanted.Size > 0) || (base != nil && base.Size > 0)
	return holdsWrites && !Agree(c.Wanted, c.Base, path)
}

// databases lists those of which a file is among the items, or a log has diverged.
func (c *Changes) databases() (found []string) {
	const smallestPage = 512
	for _, d := range c.Base.Differences {
		if database, isLog := sqlite.DatabaseOf(d.Path); isLog && c.Wanted.Differences.Has(database) && sqlite.Is(c.Abs(database)) {
			found = append(found, database)
		}
	}
	for _, d := range c.Items {
		if (!d.Was.Is(disk.Regular) && !d.Now.Is(disk.Regular)) || c.About(d.Path).Virtual {
			continue
		}
		if database, isLog := sqlite.DatabaseOf(d.Path); isLog {
			if c.hasFile(database) && !sqlite.OnlyNamedAsLog(d.Path, c.Abs(database)) {
				found = append(found, database)
			}
			continue
		}
		holdsPages := d.Now.Is(disk.Regular) && d.Now.Size > 0 && d.Now.Size%smallestPage == 0
		if sqlite.NamedAsDatabase(d.Path) || (holdsPages && sqlite.Is(c.Abs(d.Path))) {
			found = append(found, d.Path)
		}
	}
	slices.Sort(found)
	return slices.DeleteFunc(slices.Compact(found), c.isPlainFile)
}

// isPlainFile reports a file that only has a database's name: it has no log, and does not start as one.
func (c *Changes) isPlainFile(path string) bool {
	hasLog := slices.ContainsFunc(sqlite.Files(path)[1:], c.hasFile)
	return !hasLog && c.Now.Has(path) && !sqlite.Is(c.Abs(path))
}

func (c *Changes) hasFile(path string) bool {
	return c.Now.Find(path).Is(disk.Regular) || c.Entry(c.Wanted, path).Is(disk.Regular) || c.Wanted.Unknown[path]
}

// LeaveOpen puts an obstacle in the way of each of those databases that a program has open.
func (c *Changes) LeaveOpen(databases []string) {
	paths := map[string]bool{}
	for _, database := range databases {
		paths[c.Abs(database)] = true
	}
	if len(paths) == 0 {
		return
	}
	openers := proc.Openers(paths)
	for _, database := range databases {
		if opener, open := openers[c.Abs(database)]; open {
			for _, file := range sqlite.Files(database) {
				about := c.Amend(file)
				about.Obstacle, about.InUse = fmt.Sprintf("is in use by %s (pid %d)", opener.Command, opener.PID), true
			}
		}
	}
}
