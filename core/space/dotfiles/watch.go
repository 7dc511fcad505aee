package dotfiles

import (
	"encoding/binary"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

const (
	watchVersion = 1
	// No clean path holds this, and one long string is read much faster than a list.
	separator = "//"
)

// seen is what the last pass looked at, and one digest of all those files' times. It is only a cache.
type seen struct {
	statefile.Header
	Host   statefile.Name `json:"host"`
	Space  statefile.Name `json:"space"`
	Digest string         `json:"digest"`
}

// watch tells, without reading a file, that another pass would change nothing.
type watch struct {
	hostHome string
	space    space.Space
	inputs   string // all else that decides the result
	stamps   map[string]stamp
	began    time.Time
}

func newWatch(hostHome string, sp space.Space, rules settings.Settings) *watch {
	self, _ := os.Executable() // another Quarters may know more secrets
	inputs := fmt.Sprintf("%q %q %q %d", hostHome, rules.Dotfiles, rules.Hide, stampOf(disk.WorkingDir(), self).changed.UnixNano())
	return &watch{hostHome: hostHome, space: sp, inputs: inputs, stamps: map[string]stamp{}, began: time.Now()}
}

func (w *watch) path() string { return w.space.Root + "/dotfiles-seen.json" }

// stat follows links, and notes the result, be it that nothing is there. Call it before reading.
func (w *watch) stat(name string) (fs.FileInfo, error) {
	path := below(w.hostHome, name)
	if _, known := w.stamps[name]; !known {
		w.stamps[name] = stampOf(disk.WorkingDir(), path)
	}
	return os.Stat(path)
}

func below(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return dir + "/" + name
}

// stamp is the inode, the size and the time of last change of what a path leads to. No program can set that time.
type stamp struct {
	inode, size uint64
	changed     time.Time
}

func stampOf(dir disk.Dir, name string) stamp {
	status, err := dir.Lstat(name)
	if err == nil && status.Mode.Type() == disk.Symlink {
		if name, err = filepath.EvalSymlinks(below(dir.Path("."), name)); err == nil {
			status, err = dir.Lstat(name)
		}
	}
	if err != nil {
		return stamp{}
	}
	return stamp{status.Inode, uint64(status.Size), time.Unix(status.Changed.Sec, status.Changed.Nsec)}
}

// Short paths below one open directory are what keeps thousands of files quick.
func stampsBelow(path string, names statefile.Name) []stamp {
	dir, err := disk.OpenDir(path)
	if err != nil {
		return nil
	}
	defer dir.Close()
	return work.Map(strings.Split(string(names), separator), func(name string) stamp { return stampOf(dir, name) })
}

func (w *watch) digest(host []stamp, inSpace statefile.Name) string {
	data := []byte(w.inputs)
	for _, s := range append(host, stampsBelow(w.space.Home(), inSpace)...) {
		for _, number := range [...]uint64{s.inode, s.size, uint64(s.changed.UnixNano())} {
			data = binary.LittleEndian.AppendUint64(data, number)
		}
	}
	return digest(data)
}

func (w *watch) unchanged() bool {
	var last seen
	found, err := statefile.Load(w.path(), watchVersion, &last)
	return found && err == nil && w.digest(stampsBelow(w.hostHome, last.Host), last.Space) == last.Digest
}

func (w *watch) save(files map[string]file) error {
	const clockGrain = 20 * time.Millisecond
	var stamps []stamp
	names := slices.Sorted(maps.Keys(w.stamps))
	for _, name := range names {
		// A second change to this file could still get the same time.
		if w.stamps[name].changed.After(w.began.Add(-clockGrain)) {
			return disk.RemoveTree(w.path())
		}
		stamps = append(stamps, w.stamps[name])
	}
	// In the space only a deletion matters, which its directory shows. The home and .config change all day.
	watched := map[string]bool{recordName: true}
	for name := range files {
		if dir := path.Dir(name); dir != "." && dir != ".config" {
			name = dir
		}
		watched[name] = true
	}
	now := seen{Host: statefile.Name(strings.Join(names, separator))}
	now.Space = statefile.Name(strings.Join(slices.Sorted(maps.Keys(watched)), separator))
	now.Digest = w.digest(stamps, now.Space)
	return statefile.Save(w.path(), watchVersion, &now)
}
