package review

import (
	"path/filepath"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/platform/disk"
)

// item is an entry as the user sees it.
type item struct {
	*scan.Entry
	*flagging
	name string // relative to the home, or absolute outside it, by way of the user's own links
	// tree is the added, deleted or replaced directory that holds it, and -1 if there is none.
	tree             int
	backupOf         *original
	implied          bool // a new or deleted directory with entries, which speak for it
	replacesSecret   bool
	dropsMovedSecret bool // it lacks a secret that a run moved to a file which is not applied
	plain            bool // this version of the file was searched, and has no placeholder
}

// flagging is shared between items, and so is replaced rather than written to.
type flagging struct {
	flag    string
	flagRow string // the name that has to be asked for to apply it despite the flag
	blocked bool   // no asking will do
}

var unflagged flagging

// setFlag flags an item by itself. One that is blocked stays so.
func (it *item) setFlag(why string) { it.flagging = &flagging{why, it.name, it.blocked} }

func (it *item) block(why string) { it.flagging = &flagging{why, it.name, true} }

func itemsOf(found *scan.Result, home *inventory.Survey) []item {
	items := make([]item, 0, len(found.Entries))
	at := map[string]int{} // but for the files inside new trees, which are nothing's directory or link
	for _, e := range found.Entries {
		if !e.Offered() {
			continue
		}
		it := item{Entry: e, flagging: &unflagged, name: e.Rel, tree: -1}
		if parent, ok := at[pathtable.Parent(e.Rel)]; ok && items[parent].StoredDir() != items[parent].RealDir() {
			it.tree = parent
			items[parent].implied = items[parent].Stored == nil || items[parent].Real == nil
		}
		items = append(items, it)
		if e.StoredDir() || !inNewTree(items, it) {
			at[e.Rel] = len(items) - 1
		}
	}
	repositories := map[string]string{".": ""}
	for i := range items {
		it := &items[i]
		it.name = nameOf(*it, items, at, home)
		it.classify(func() string { return repositoryAround(it.Rel, home, repositories) })
		if it.Stored == nil && filepath.Base(it.Rel) == ".git" && it.tree >= 0 {
			if top := &items[rootOf(items, i)]; top.flag == "" {
				top.setFlag("deletes a git repository")
			}
		}
	}
	for i := range items {
		if it := &items[i]; it.tree >= 0 && items[it.tree].flag != "" && !it.blocked {
			it.flagging = items[it.tree].flagging
		}
	}
	return items
}

// pathOf spells an item's name for the user.
func pathOf(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return "~/" + name
}

// nameOf calls the target of a dotfile link by the link's name, unless the link itself has changed too.
func nameOf(it item, items []item, at map[string]int, home *inventory.Survey) string {
	if inventory.IsHeld(it.Rel) {
		return home.Name(it.Rel)
	}
	if it.tree >= 0 && items[it.tree].name == items[it.tree].Rel {
		return it.Rel // the same text, with no copy
	} else if it.tree >= 0 {
		return items[it.tree].name + "/" + filepath.Base(it.Rel)
	}
	name := home.Name(it.Rel)
	if name == it.Rel || (it.Stored == nil && home.Name(pathtable.Parent(it.Rel)) != pathtable.Parent(name)) {
		return it.Rel
	}
	for link := name; link != "."; link = pathtable.Parent(link) {
		if _, changed := at[link]; changed {
			return it.Rel
		}
	}
	return name
}

func (it *item) classify(repository func() string) {
	switch {
	case it.Problem != "":
		it.block(it.Problem)
	case it.Traits.Has(assets.Hidden):
		it.setFlag("is among your hidden credentials")
	case it.tree < 0 && !it.runsAtStart() && it.name == it.Rel && repository() != "":
		it.flagging = &flagging{flag: "is in another git repository", flagRow: repository()}
	}
}

// repositoryAround returns the top of the git work tree, below the home, that a path is inside.
func repositoryAround(rel string, home *inventory.Survey, known map[string]string) string {
	dir := pathtable.Parent(rel)
	top, ok := known[dir]
	if !ok {
		top = repositoryAround(dir, home, known)
		if top == "" && disk.Exists(home.Real(dir)+"/.git") {
			top = dir
		}
		known[dir] = top
	}
	return top
}

// inNewTree reports whether the home has nothing where an item's directory is.
func inNewTree(items []item, it item) bool { return it.tree >= 0 && items[it.tree].Real == nil }

func rootOf(items []item, i int) int {
	for items[i].tree >= 0 {
		i = items[i].tree
	}
	return i
}
