// Package statefile reads and writes the versioned JSON files in which Quarters keeps its own state.
package statefile

import (
	"encoding/json"
	"errors"
	"math"
	"os"

	"example.com/quarters/core/fault"
	"example.com/quarters/platform/disk"
)

// Header starts every such file.
type Header struct {
	Version int `json:"version"`
}

func (h *Header) header() *Header { return h }

// Document is a struct that embeds Header.
type Document interface{ header() *Header }

// Load reads a file of the given format version, and reports whether there is one.
func Load(path string, version int, into Document) (found bool, err error) {
	data, err := disk.Read(path, math.MaxInt32)
	if disk.Missing(err) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, Parse(path, data, version, into)
}

// Parse reads the text of such a file.
func Parse(path string, data []byte, version int, into Document) error {
	// A newer format may give a field another type, so look at the version before the error.
	err := json.Unmarshal(data, into)
	switch got := into.header().Version; {
	case got > version:
		return fault.Newer(path, got)
	case err == nil && got != version:
		err = errors.New("it has no format version")
	case err == nil && isSealed(into):
		err = checkSeal(data)
	}
	if err != nil {
		return Damaged(path, err)
	}
	return nil
}

// Damaged is the error for a file whose contents make no sense.
func Damaged(path string, cause error) error {
	return fault.New(fault.CorruptState, "%s is damaged: %w", path, cause).
		WithHint("restore it from a backup; or copy what you need out of the space, and remove it")
}

// Save replaces a file, whole and durably.
func Save(path string, version int, document Document) error {
	return save(path, version, document, disk.Replace)
}

// SaveUnsynced is Save for a file that a crash of the machine may take. A kill still leaves it whole.
func SaveUnsynced(path string, version int, document Document) error {
	return save(path, version, document, func(path string, data []byte) error {
		if err := os.WriteFile(path+".new", data, 0o600); err != nil {
			return err
		}
		return os.Rename(path+".new", path)
	})
}

func save(path string, version int, document Document, replace func(string, []byte) error) error {
	document.header().Version = version
	data, err := json.Marshal(document)
	if err != nil {
		return err
	}
	if isSealed(document) {
		data = seal(data)
	}
	return replace(path, data)
}

// Tidy deletes what a killed Save left. The caller must be the file's only writer.
func Tidy(path string) error { return disk.RemoveTree(path + ".new") }
