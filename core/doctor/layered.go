package doctor

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/project"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
)

// backend says how a layer presents the home, and what that leaves unguarded.
func backend(store space.Store, sp space.Space) []Finding {
	l, err := layer.Open(store, sp)
	if err != nil {
		return failed("backend", Problem, err)
	}
	defer l.Close()
	choice := l.Choice()
	found := Finding{Check: "backend", Severity: Note, Message: "its backend is " + string(choice.Backend)}
	if !l.Ledger.Used() {
		found.Message = "its backend is chosen at the first launch"
	}
	if choice.Fallback != "" {
		found.Message += ", because " + choice.Fallback
	}
	if !choice.CoversHome() {
		found.Hint = "package download caches stay writable"
		if runtime.GOOS == "linux" && sandbox.CheckNamespaces() != nil {
			found.Hint += "; with no user namespaces, chmod and touch can change a real file"
		}
	}
	return []Finding{found}
}

// ownProjects lists the project that passes through for a launch from here, and those that the space has run in.
func ownProjects(store space.Store, sp space.Space, home *inventory.Survey) (tops []string) {
	dir := project.WorkingDir(store.Host)
	if dirs, _ := passthrough.Project(dir, home); len(dirs) > 0 {
		if passthrough.WorkTree(dir) == dirs[0].Path || checkpoint.Obstacle(dir) == "" {
			tops = append(tops, dirs[0].Path)
		}
	}
	all, _ := checkpoint.All(sp) // without them, there is only this one
	for c := range all {
		if top := c.Project(); top != "" && !slices.Contains(tops, top) {
			tops = append(tops, top)
		}
	}
	return tops
}

// describeFind says what a layer does with a file. A project keeps its own secrets, so that depends on where a launch is.
func describeFind(find inventory.Find, home *inventory.Survey, projects []string, space string) Finding {
	found := Finding{Check: "secrets", Severity: Note, Hint: howToShow(space)}
	// No masked copy can take the place of a file outside the home.
	path, treatment := find.Rel, "hidden"
	if !filepath.IsAbs(path) {
		path = filepath.Join(home.RealHome, path)
		if home.Of(find.Rel).IsShownMasked() {
			treatment = "masked"
		}
	}
	name := human.Tilde(path, home.RealHome)
	found.Message = fmt.Sprintf("%s is %s: it %s", name, treatment, find.Reason)
	if i := slices.IndexFunc(projects, func(top string) bool { return disk.Within(path, top) }); i >= 0 {
		found.Message = fmt.Sprintf("%s can be read by a launch in %s, and by no other: it %s", name, human.Tilde(projects[i], home.RealHome), find.Reason)
		found.Hint = "to keep one from the space, add it to hide, with: quarters edit " + space
	}
	return found
}

// usualSecrets names the rest of what the last launch concealed: the places that are known for credentials, and so need no search.
func usualSecrets(store space.Store, sp space.Space, finds []inventory.Find) (found []Finding) {
	hidden, masked, err := layer.Concealed(store, sp)
	if err != nil {
		return failed("secrets", Warning, err)
	}
	wasFound := map[string]bool{}
	for _, find := range finds {
		wasFound["~/"+find.Rel] = true
	}
	add := func(paths []string, treatment string) {
		if paths = slices.DeleteFunc(paths, func(path string) bool { return wasFound[path] }); len(paths) > 0 {
			found = append(found, Finding{"secrets", Note, treatment + ", as usual places for credentials: " + strings.Join(paths, ", "), howToShow(sp.Name)})
		}
	}
	add(hidden, "hidden")
	add(masked, "masked")
	return found
}

func howToShow(space string) string {
	return "to give one back, add it to show, with: quarters edit " + space
}

// foundSecrets names the files that a layer hides or masks.
func foundSecrets(store space.Store, sp space.Space) (found []Finding) {
	home, err := layer.Finds(context.Background(), store, sp)
	if err != nil {
		return failed("secrets", Warning, err)
	}
	found = usualSecrets(store, sp, home.Finds)
	projects := ownProjects(store, sp, home)
	for _, find := range home.Finds {
		found = append(found, describeFind(find, home, projects, sp.Name))
	}
	for _, mount := range home.Found.Unsearched {
		found = append(found, Finding{
			"secrets", Warning, "~/" + mount + " is a remote or virtual file system, and is not searched for secrets", "if it holds any, add it to hide, with: quarters edit " + sp.Name,
		})
	}
	return found
}
