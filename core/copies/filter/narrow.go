package filter

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/identity"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

// ExcludeGlobs spells the globs that the user typed as Select takes them. One with no slash
// matches a name at any depth. A shell may have put one of the homes in front.
func ExcludeGlobs(typed []string, homes ...string) (globs []string, err error) {
	globs = make([]string, len(typed))
	for i := 0; err == nil && i < len(typed); i++ {
		globs[i], err = excludeGlob(typed[i], homes)
	}
	return globs, err
}

// PastWork returns the globs for what tells of a home's earlier work: its histories and approvals.
func PastWork() (globs []string) {
	for _, row := range assets.Paths {
		if row.Traits.Has(assets.History | assets.Approval) {
			globs = append(globs, row.Paths...)
		}
	}
	return globs
}

func excludeGlob(typed string, homes []string) (string, error) {
	glob := settings.ExpandHome(typed, "/")
	anchored := strings.Contains(strings.TrimSuffix(typed, "/"), "/")
	if filepath.IsAbs(typed) {
		i := slices.IndexFunc(homes, func(home string) bool { return disk.Within(glob, home) })
		glob = ".."
		if i >= 0 {
			glob, _ = disk.Below(filepath.Clean(typed), homes[i])
		}
	}
	glob = strings.TrimPrefix(glob, "/")
	if !filepath.IsLocal(glob) || glob == "." || !doublestar.ValidatePattern(glob) {
		return "", fault.New(fault.InvalidInput, "%q is not a path or glob inside the home", typed).WithHint(`write it like "~/src/*" or "*.log"`)
	}
	if !anchored {
		glob = "**/" + glob
	}
	return glob, nil
}

// drop takes out the entries for which there is a reason, with all below them.
func (s *Selection) drop(reasonFor func(*tree.Entry) string) {
	dropped := map[string]bool{}
	s.Entries = slices.DeleteFunc(s.Entries, func(e *tree.Entry) bool {
		if !dropped[pathtable.Parent(e.Path)] {
			reason := reasonFor(e)
			if reason == "" {
				return false
			}
			s.LeftOut = append(s.LeftOut, tree.Note{Path: e.Path, Reason: reason})
		}
		if e.Is(disk.Directory) {
			dropped[e.Path] = true
		}
		return true
	})
	s.LeftOut = slices.DeleteFunc(s.LeftOut, func(note tree.Note) bool {
		strippedAndGone := note.Reason == Stripped && s.Entries.At(note.Path) == nil
		return strippedAndGone || dropped[pathtable.Parent(note.Path)]
	})
}

// narrow applies the user's own choices of what to leave out.
func (s *Selection) narrow(opts Options) (err error) {
	if len(opts.Exclude) > 0 {
		s.drop(func(e *tree.Entry) string {
			if e.Path != "." && slices.ContainsFunc(opts.Exclude, func(glob string) bool { return pathtable.Match(glob, e.Path) }) {
				return Excluded
			}
			return ""
		})
	}
	if opts.NoProjects {
		projects := map[string]string{}
		for _, top := range s.repositories() {
			// Below a dot, a repository is a tool's, such as .oh-my-zsh or an editor's plugin.
			if top == "." {
				projects[".git"] = Project
			} else if !strings.HasPrefix(top, ".") {
				projects[top] = Project
			}
		}
		s.drop(func(e *tree.Entry) string { return projects[e.Path] })
	}
	if opts.NoAuthor {
		err = s.removeAuthor()
	}
	tree.SortNotes(s.LeftOut)
	return err
}

// repositories lists the outermost work trees and bare repositories. The home itself hides none.
func (s *Selection) repositories() (tops []string) {
	for _, e := range s.Entries {
		dir, name := pathtable.Parent(e.Path), path.Base(e.Path)
		bare := name == "HEAD" && path.Base(dir) != ".git" && s.Entries.At(tree.Join(dir, "objects")) != nil
		if name == ".git" || bare {
			tops = append(tops, dir)
		}
	}
	slices.SortFunc(tops, tree.Compare)
	outer := ""
	return slices.DeleteFunc(tops, func(top string) bool {
		if outer != "" && disk.Within(top, outer) {
			return true
		}
		outer = top
		return false
	})
}

// removeAuthor edits git's configs: the home's, all that those include, and those of the repositories that stay.
func (s *Selection) removeAuthor() error {
	home := s.Home.Path(".")
	configs := []string{".gitconfig", ".config/git/config"}
	for _, top := range s.repositories() {
		configs = append(configs, tree.Join(top, ".git/config"))
	}
	for i := 0; i < len(configs); i++ {
		actual, _ := filepath.EvalSymlinks(home + "/" + configs[i])
		name, inside := disk.Below(actual, home)
		found := s.Entries.At(name)
		if !inside || found == nil || !found[0].Is(disk.Regular) {
			continue
		}
		text, err := s.text(found[0])
		if err != nil {
			return err
		}
		for setting := range gitconfig.Settings(text) {
			if included, _ := disk.Below(gitconfig.Included(setting, home+"/"+configs[i], home), home); included != "" && !slices.Contains(configs, included) {
				configs = append(configs, included)
			}
		}
		if without := gitconfig.Without(text, identity.IsAuthorOrSigning); len(without) < len(text) {
			s.Edited[name], s.LeftOut = without, append(s.LeftOut, tree.Note{Path: name, Reason: Authorship})
		}
	}
	return nil
}

// text is what the copy of a config would hold so far.
func (s *Selection) text(e *tree.Entry) ([]byte, error) {
	if data, edited := s.Edited[e.Path]; edited {
		return data, nil
	}
	if e.Size > gitconfig.MaxBytes {
		return nil, fault.New(fault.ResourceLimit, "the git config %s is too large to take its author out", s.Home.Path(e.Path)).WithHint("shorten it, or pass it to --exclude")
	}
	return tree.ReadAll(s.Home, e)
}
