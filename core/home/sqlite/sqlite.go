// Package sqlite knows which files make up a SQLite database. A log fits only one
// version of its database, so whoever copies, applies or restores one must take them all.
package sqlite

import (
	"path/filepath"
	"strings"

	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
)

// The endings that SQLite adds to a database's name for the files beside it.
const (
	WriteAheadLog = "-wal"
	SharedMemory  = "-shm" // an index of the write-ahead log, which SQLite can make again
	Journal       = "-journal"
)

var logEndings = [...]string{WriteAheadLog, SharedMemory, Journal}

// Files lists a database, and then every log that it may have.
func Files(database string) []string {
	files := []string{database}
	for _, ending := range logEndings {
		files = append(files, database+ending)
	}
	return files
}

// DatabaseOf returns the database of which a path would be a log, going by its name alone.
func DatabaseOf(log string) (database string, ok bool) {
	for _, ending := range logEndings {
		database, found := strings.CutSuffix(log, ending)
		if found && filepath.Base(log) != ending {
			return database, true
		}
	}
	return "", false
}

// OnlyNamedAsLog reports whether a path that DatabaseOf accepts is a file of its own, since the file at
// database is text. A person may well keep travel beside travel-journal. It looks for text rather
// than for the lack of SQLite's header, which an encrypted database lacks too.
func OnlyNamedAsLog(log, database string) bool {
	if !strings.HasSuffix(log, Journal) {
		return false
	}
	start := readStart(database)
	return len(start) > 0 && linediff.IsText(start)
}

// NamedAsDatabase reports whether a file has one of the usual extensions.
func NamedAsDatabase(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return strings.Contains(extension, "db") || strings.Contains(extension, "sqlite")
}

const magic = "SQLite format 3\x00"

// Is reports whether a file starts as a database does.
func Is(path string) bool { return strings.HasPrefix(string(readStart(path)), magic) }

// InWALMode reports whether a file is a database that keeps a write-ahead log.
func InWALMode(path string) bool {
	const versionAt, walVersion = 18, 2
	start := string(readStart(path))
	return strings.HasPrefix(start, magic) && len(start) > versionAt && start[versionAt] == walVersion
}

// readStart gives nothing for a file that cannot be read.
func readStart(path string) []byte {
	file, err := disk.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	start := make([]byte, 4096)
	n, _ := file.Read(start)
	return start[:n]
}
