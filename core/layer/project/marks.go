package project

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
)

// RunsOnOpening is what is said of such a path.
const RunsOnOpening = "runs when the project is opened"

const loadedByAgent = "is loaded by your agent, through a link"

// Marks tells which paths of a work tree run when it is opened, entered or built. They stay real, so they must be seen.
type Marks struct {
	hookDirs map[string]bool
	// ofAgents are the paths to which links in the agents' directories lead.
	ofAgents map[string]bool
	has      func(rel string) bool
	inGit    func(rel string) bool
}

func (t changedTree) marks() Marks {
	m := NewMarks(string(t.Path), t.shown.Plain.Home, t.Now.Has)
	m.inGit = func(rel string) bool {
		_, _, inGit := t.GitDirOf(rel)
		return inGit
	}
	return m
}

// NewMarks reads where the work tree at root keeps its hooks. has says which paths are in it.
func NewMarks(root, home string, has func(rel string) bool) Marks {
	m := Marks{hookDirs: map[string]bool{}, ofAgents: linkedFromAgents(root, home), has: has, inGit: func(string) bool { return false }}
	note := func(path string) {
		if rel, inside := disk.Below(filepath.Clean(path), root); inside && rel != "" {
			m.hookDirs[rel] = true
		}
	}
	common := root + "/.git"
	if link, linked := gitdir.Follow(root); linked {
		common = link.Common
	}
	for _, file := range []string{home + "/.gitconfig", home + "/.config/git/config", common + "/config"} {
		config, _ := disk.Read(file, linediff.MaxBytes)
		for s := range gitconfig.Settings(config) {
			if path := settings.ExpandHome(s.Value, home); s.Name() == "core.hookspath" || s.Name() == "core.fsmonitor" {
				note(resolve(root, path))
			} else if s.Includes() {
				note(resolve(filepath.Dir(file), path))
			}
		}
	}
	// The hooks, or some of them, are often links into the work tree.
	hooks, _ := filepath.Glob(pathtable.Escape(common) + "/hooks/*")
	for _, path := range append(hooks, common+"/hooks") {
		if target, err := filepath.EvalSymlinks(path); err == nil && target != path {
			note(target)
		}
	}
	return m
}

// linkedFromAgents finds what a repository of dotfiles holds of the agents' settings, which the host's agents load.
func linkedFromAgents(root, home string) map[string]bool {
	linked := map[string]bool{}
	for _, agent := range assets.Agents {
		for _, place := range agent.Places {
			dir := filepath.Join(home, place.Path)
			entries, _ := disk.List(dir) // most agents are not installed
			for _, entry := range entries {
				if entry.Type() != fs.ModeSymlink {
					continue
				}
				target, _ := disk.Resolve(filepath.Join(dir, entry.Name()))
				if rel, inside := disk.Below(target, root); inside && rel != "" {
					linked[rel] = true
				}
			}
		}
	}
	return linked
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// begins reports whether a path is the top of something that runs.
func (m Marks) begins(rel string) bool {
	if m.inGit(rel) {
		return false // its parts are marked as they are listed
	}
	name, withDir := path.Base(rel), path.Base(path.Dir(rel))+"/"+path.Base(rel)
	// With these three in it, git takes any directory for a repository, and reads its config.
	has := func(name string) bool { return m.has(tree.Join(pathtable.Parent(rel), name)) }
	makesRepository := name == "HEAD" && has("objects") && has("refs")
	return m.hookDirs[rel] || m.ofAgents[rel] || makesRepository ||
		slices.ContainsFunc(assets.ProjectCode, func(pattern string) bool {
			return pathtable.Match(pattern, name) || (strings.Contains(pattern, "/") && pathtable.Match(pattern, withDir))
		})
}

// Top returns the outermost thing that runs and is, or holds, a path. It is empty if there is none.
func (m Marks) Top(rel string) (top string) {
	for ; rel != "."; rel = pathtable.Parent(rel) {
		if m.begins(rel) {
			top = rel
		}
	}
	return top
}

// onto marks a row if its path is, or is in, something that runs.
func (m Marks) onto(row change.Row, rel string) change.Row {
	top := m.Top(rel)
	if row.Action == change.Deleted || row.RunsAtStart || top == "" {
		return row
	}
	note := RunsOnOpening
	if m.ofAgents[top] {
		note = loadedByAgent
	}
	row.RunsAtStart, row.Notes = true, append([]string{note}, row.Notes...)
	return row
}
