package scan

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"slices"
	"sort"
	"strings"
	"sync"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// outline is layer/outline: the directories of the new trees, as the last skim left them.
// It is a cache. One that is damaged, or was made under other rules, counts as empty.
type outline struct {
	path         string
	rules        []byte
	state        string        // which version of the ledger this skim goes by
	current      bool          // the file was made with that version
	dirs         []outlinedDir // in the order of a tree.List
	changed      func() []bool // for each of those
	holdsRecords func() map[string]bool
}

type outlinedDir struct {
	rel   string
	inode uint64
	ctime int64
	files int // the files and links directly in it
}

func loadOutline(l *ledger.Ledger, rules []pathtable.Rule) *outline {
	o := &outline{path: l.Dir() + "/outline", state: fmt.Sprint(l.Saved())}
	for _, rule := range rules {
		// These differ from launch to launch. They name what the home has, or what stands out in any case.
		if !rule.Traits.Has(assets.Found) && !rule.Traits.Has(assets.Agent) {
			o.rules = binary.LittleEndian.AppendUint64(append(o.rules, rule.Pattern...), uint64(rule.Traits))
		}
	}
	data, _ := disk.Read(o.path, math.MaxInt32)
	if parts := bytes.SplitN(data, []byte("\n"), 3); len(parts) == 3 && string(parts[1]) == o.seal(parts[2]) {
		o.current, o.dirs = string(parts[0]) == o.state, decodeDirs(parts[2])
	}
	o.changed = sync.OnceValue(func() []bool {
		// Each run ends with a skim, and each edit of the layer saves the ledger.
		if o.current && !l.Unsettled() {
			return make([]bool, len(o.dirs))
		}
		return changedDirs(l.Space.Home(), o.dirs)
	})
	o.holdsRecords = sync.OnceValue(func() map[string]bool {
		dirs := map[string]bool{}
		for rel := range l.Records() {
			pathtable.AddParents(dirs, rel)
		}
		return dirs
	})
	return o
}

func (o *outline) seal(body []byte) string { return ledger.Digest(o.rules) + ledger.Digest(body) }

func changedDirs(root string, dirs []outlinedDir) []bool {
	top, err := disk.OpenDir(root)
	if err != nil {
		return slices.Repeat([]bool{true}, len(dirs))
	}
	defer top.Close()
	return work.Map(dirs, func(d outlinedDir) bool {
		now, err := top.Lstat(d.rel)
		return err != nil || now.Inode != d.inode || now.Changed != disk.TimeOf(d.ctime)
	})
}

// unchangedAt returns a directory and those below it, if none of them has gained or lost a name.
func (o *outline) unchangedAt(rel string) []outlinedDir {
	first, found := slices.BinarySearchFunc(o.dirs, rel, func(d outlinedDir, rel string) int { return tree.Compare(d.rel, rel) })
	if !found {
		return nil
	}
	end := first + sort.Search(len(o.dirs)-first, func(i int) bool { return !disk.Within(o.dirs[first+i].rel, rel) })
	if slices.Contains(o.changed()[first:end], true) {
		return nil
	}
	return o.dirs[first:end]
}

// replace syncs nothing. If it fails, the next skim has no outline, and is only slower.
func (o *outline) replace(dirs []outlinedDir) {
	if slices.Equal(dirs, o.dirs) && (o.current || len(dirs) == 0) {
		return
	}
	var body []byte
	for _, d := range dirs {
		for _, number := range []uint64{d.inode, uint64(d.ctime), uint64(d.files)} {
			body = binary.LittleEndian.AppendUint64(body, number)
		}
		body = append(append(body, d.rel...), 0)
	}
	_ = os.Remove(o.path)
	if len(dirs) > 0 {
		_ = os.WriteFile(o.path, append([]byte(o.state+"\n"+o.seal(body)+"\n"), body...), 0o600)
	}
}

func decodeDirs(body []byte) []outlinedDir {
	const numbers = 3 * 8
	text, number := string(body), binary.LittleEndian.Uint64
	dirs := make([]outlinedDir, 0, len(body)/(2*numbers))
	for at := 0; at+numbers < len(body); {
		rel, _, _ := strings.Cut(text[at+numbers:], "\x00")
		dirs = append(dirs, outlinedDir{rel, number(body[at:]), int64(number(body[at+8:])), int(number(body[at+16:]))})
		at += numbers + len(rel) + 1
	}
	return dirs
}
