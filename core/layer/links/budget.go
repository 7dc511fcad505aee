package links

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/platform/disk"
)

// Past either limit, the largest children of a cloned directory become pointers.
const (
	cloneBudget = 64 << 20 // bytes, where there are no reflinks
	entryBudget = 5000     // each costs a record, and two stats at every launch
)

// markCrowded picks the children of a cloned directory that have too many entries, before any is looked at closely.
func (p *planner) markCrowded(dir string, traits assets.Trait) {
	if p.counted[dir] {
		return
	}
	p.counted[dir] = true
	counts, total := map[string]int{}, 0
	for _, entry := range firstEntries(p.Ledger.Survey().Real(dir), -1) {
		rel := filepath.Join(dir, entry.Name())
		counts[rel] = p.count(rel, entry, traits, entryBudget)
		total += counts[rel]
	}
	for _, rel := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		if total <= entryBudget {
			return
		}
		p.crowded[rel], total = true, total-counts[rel]
	}
}

// count says how many entries a copy would have, and gives up once they are more than most.
func (p *planner) count(rel string, entry fs.DirEntry, parent assets.Trait, most int) int {
	if !entry.IsDir() {
		return 1
	}
	total, traits := 1, p.Ledger.Survey().Below(parent, rel)
	if traits.IsUncaught() {
		return total
	}
	for _, child := range firstEntries(p.Ledger.Survey().Real(rel), most+1) {
		total += p.count(rel+"/"+child.Name(), child, traits, most-total)
		if total > most {
			break
		}
	}
	return total
}

// withinBudget plans the largest children of a cloned directory again, as pointers, until the copies fit.
func (p *planner) withinBudget(dir string, traits assets.Trait, pieces []piece) ([]piece, error) {
	type child struct {
		pieces []piece
		bytes  int64
	}
	var children []*child
	var total int64
	for _, each := range pieces {
		if filepath.Dir(each.rel) == dir {
			children = append(children, &child{})
		}
		last := children[len(children)-1]
		last.pieces = append(last.pieces, each)
		if each.as == asCopy {
			last.bytes, total = last.bytes+each.actual.Size(), total+each.actual.Size()
		}
	}
	if total <= cloneBudget || (disk.CanClone(p.Ledger.Dir()) && sameDevice(pieces[0].actual, p.Ledger.Dir())) {
		return pieces, nil
	}
	slices.SortStableFunc(children, func(a, b *child) int { return cmp.Compare(b.bytes, a.bytes) })
	pieces = nil
	for _, each := range children {
		if total > cloneBudget {
			var err error
			if each.pieces, err = p.pieces(each.pieces[0].rel, each.pieces[0].actual, traits, false); err != nil {
				return nil, err
			}
			total -= each.bytes
		}
		pieces = append(pieces, each.pieces...)
	}
	return pieces, nil
}

func sameDevice(info fs.FileInfo, path string) bool {
	other, err := os.Stat(path)
	return err == nil && disk.Device(info) == disk.Device(other)
}
