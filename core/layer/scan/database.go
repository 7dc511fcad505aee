package scan

import (
	"slices"

	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/sqlite"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/platform/disk"
)

// completeDatabases ties each log to its database, and adds a database of which only the log has changed.
func (s *scanner) completeDatabases() error {
	waiting, added := s.waitingDatabases(), map[string]bool{}
	for _, e := range s.Entries {
		if e.BothFiles() && s.hasUsersLog(e, waiting) {
			e.Conflict = true
		}
		database, ok := sqlite.DatabaseOf(e.Rel)
		if !ok || e.StoredDir() || sqlite.OnlyNamedAsLog(e.Rel, s.ledger.Path(database)) {
			continue
		}
		if waiting[database] {
			e.own().Database = database
			continue
		}
		version, _ := disk.Lookup(s.ledger.Path(database))
		if !ledger.IsFile(version) {
			continue
		}
		e.own().Database = database
		dir := pathtable.Parent(database)
		entry, err := s.entry(position{rel: database, traits: s.home.Of(database), cache: e.Cache, inHome: dir == "." || s.isRealDir(dir)}, version)
		if err != nil {
			return err
		}
		s.add(entry)
		waiting[database], added[database] = true, true
	}
	s.Redundant = slices.DeleteFunc(s.Redundant, func(rel string) bool { return added[rel] })
	return nil
}

// waitingDatabases is Waiting for only the logs and their databases.
func (s *scanner) waitingDatabases() map[string]bool {
	waiting := map[string]bool{}
	for _, e := range s.Entries {
		if database, isLog := sqlite.DatabaseOf(e.Rel); isLog {
			waiting[e.Rel], waiting[database] = true, false
		}
	}
	for _, e := range s.Entries {
		if _, matters := waiting[e.Rel]; matters {
			waiting[e.Rel] = true
		}
	}
	return waiting
}

func (s *scanner) isRealDir(rel string) bool {
	actual, _ := s.ledger.RealAt(rel)
	return ledger.IsDir(actual)
}

// hasUsersLog reports whether the home has a log with writes of the user's, which the layer's database lacks.
func (s *scanner) hasUsersLog(e *Entry, waiting map[string]bool) bool {
	log, _ := disk.Lookup(e.Target() + sqlite.WriteAheadLog)
	return ledger.IsFile(log) && log.Size() > 0 && !waiting[e.Rel+sqlite.WriteAheadLog]
}
