package network

import (
	"os"
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// Trust tells which of the user's real settings are surely their own. A run that could name a base URL or a registry could allow itself.
//
// Most of them are out of a run's reach. Those in the project or a share are not, and are never believed. In an agent's real
// directory, a run can make a file that is not there yet. So each launch notes which are missing, and
// one of those that then arrives during a run is not believed until it is saved again outside any.
type Trust struct {
	Space   space.Space
	Shared  []string     // the project and the writable shares
	Whole   []string     // the agents' directories in which a run can write any file
	Doors   []string     // those in which it can only add one
	Earlier []record.Run // the other runs that go on

	doubted doubted
	changed bool
}

// doubted lists the files that were missing at a launch, and that have not since been saved outside a run.
type doubted struct {
	statefile.Header
	Paths []statefile.Name `json:"paths"`
}

const doubtedVersion = 1

func (t *Trust) path() string { return t.Space.Root + "/layer/doubted.json" }

// Load reads what earlier launches have noted. The layer must stay locked until Save.
func (t *Trust) Load() error {
	_, err := statefile.Load(t.path(), doubtedVersion, &t.doubted)
	return err
}

// Distrusts reports whether a run may have written a file or a directory, which need not exist.
func (t *Trust) Distrusts(path string) bool {
	info, err := os.Lstat(path)
	wasDoubted := slices.Contains(t.doubted.Paths, statefile.Name(path))
	if err != nil {
		t.note(path, wasDoubted, wasDoubted || hostgit.LeadsInto(path, t.Doors))
		return true
	}
	if hostgit.LeadsInto(path, t.Shared) {
		return true
	}
	mayBeARuns := (wasDoubted || hostgit.LeadsInto(path, t.Whole)) && t.anyRunAt(disk.StampOf(info).CTime)
	t.note(path, wasDoubted, wasDoubted && mayBeARuns)
	return mayBeARuns
}

func (t *Trust) note(path string, was, is bool) {
	if was == is {
		return
	}
	t.changed = true
	t.doubted.Paths = slices.DeleteFunc(t.doubted.Paths, func(other statefile.Name) bool { return string(other) == path })
	if is {
		t.doubted.Paths = append(t.doubted.Paths, statefile.Name(path))
	}
}

func (t *Trust) anyRunAt(unixNS int64) bool {
	for run := range record.Ended(t.Space) {
		if run.EndedUnixNS < unixNS {
			break
		}
		if run.WasUnderWay(unixNS) {
			return true
		}
	}
	return slices.ContainsFunc(t.Earlier, func(run record.Run) bool { return run.WasUnderWay(unixNS) })
}

// Save must succeed before the run starts.
func (t *Trust) Save() error {
	if !t.changed {
		return nil
	}
	return statefile.Save(t.path(), doubtedVersion, &t.doubted)
}
