package doctor

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/identity"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/core/space/dotfiles"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

// gitIdentity finds the ways in which a space would commit as someone else, or not at all.
func gitIdentity(store space.Store, sp space.Space) []Finding {
	git := identity.GitIn(sp.Home())
	author, hosts := git.Author(), identity.GitOf(store.Host.Env).Author()
	setUp, err := lifecycle.AuthorAsSetUp(sp)
	found := failed("author", Warning, err)
	set := "quarters exec " + sp.Name + " git config --global "
	if author.Email != "" && strings.EqualFold(author.Email, hosts.Email) {
		found = append(found, Finding{"author", Warning, "its git author, " + author.String() + ", is the host's", "give it its own with: " + set + "user.email ADDRESS"})
	}
	for _, field := range []struct{ key, now, was string }{{"user.name", author.Name, setUp.Name}, {"user.email", author.Email, setUp.Email}} {
		if field.was != "" && field.now != field.was {
			found = append(found, Finding{
				"author", Warning, fmt.Sprintf("its %s is %s, and no longer %s as it was set up", field.key, cmp.Or(field.now, "unset"), field.was),
				"go back with: " + set + field.key + " " + human.ShellWord(field.was) + "; or, if it is meant, delete " + lifecycle.AuthorPath(sp),
			})
		}
	}
	if err := git.MissingSigningKey(); err != nil {
		found = append(found, Finding{
			"signing", Warning, "git is set to sign, but " + err.Error(),
			"make a key in the space, copy one in with quarters adopt, or run: " + set + "commit.gpgsign false",
		})
	}
	return found
}

// systemDirs hold what any space may link to, as a virtual environment does to its Python.
var systemDirs = []string{"/bin", "/dev", "/etc", "/lib", "/lib64", "/nix", "/opt", "/sbin", "/snap", "/usr", "/Applications", "/Library", "/System"}

// strayLinks finds the links that lead out of the space, or nowhere.
func strayLinks(store space.Store, sp space.Space) (found []Finding) {
	const mostEntries, mostFindings = 50_000, 20
	table, shared := pathtable.New(), identity.SharedConfigs(sp.Home(), store.Host.RealHome)
	for _, name := range shared {
		found = append(found, Finding{
			"links", Warning, sp.Home() + "/" + name + " is the host's, by a link: the space uses the host's identity, and a change in it changes the host",
			"remove the link; to have your preferences there, add dotfiles with: quarters edit " + sp.Name,
		})
	}
	// What the bound cuts off is deepest, and so least likely to be set-up.
	_ = disk.Walk(sp.Home(), mostEntries, func(name string, entry fs.DirEntry, err error) error {
		switch path := sp.Home() + "/" + name; {
		case len(found) >= mostFindings:
			return fs.SkipAll
		case err != nil, table.Of(name).IsNoise(), entry.Name() == "node_modules", entry.IsDir() && name != "." && disk.Exists(path+"/.git"):
			return fs.SkipDir
		case entry.Type() == fs.ModeSymlink && !slices.Contains(shared, name):
			found = append(found, judgeLink(store, sp, path)...)
		}
		return nil
	})
	return found
}

func judgeLink(store space.Store, sp space.Space, path string) []Finding {
	target, err := filepath.EvalSymlinks(path)
	if disk.LeadsNowhere(err) {
		target, _ = os.Readlink(path)
		return []Finding{{"links", Warning, path + " is a link that leads nowhere: " + target, "mend or remove it"}}
	}
	holdsTarget := func(dir string) bool { return disk.Within(target, dir) }
	staysInside := holdsTarget(sp.Root) || holdsTarget(store.RuntimeDir(sp))
	toSystem := slices.ContainsFunc(systemDirs, holdsTarget) && !holdsTarget(store.Host.Home())
	if err != nil || staysInside || toSystem || path == sp.Home()+"/"+assets.Keychains {
		return nil
	}
	return []Finding{{
		"links", Warning, path + " is a link out of the space, so a write to it changes " + target,
		"if that is not meant, remove it, and name the file in dotfiles with: quarters edit " + sp.Name,
	}}
}

// dotfileEntries finds entries of the setting that stop a launch, or that give nothing.
func dotfileEntries(store space.Store, sp space.Space, rules settings.Settings) []Finding {
	missing, err := dotfiles.Check(store, rules)
	found := failed("dotfiles", Problem, err)
	for _, name := range missing {
		found = append(found, Finding{"dotfiles", Note, "the host has no ~/" + name, "if it is gone for good, take it out with: quarters edit " + sp.Name})
	}
	return found
}

// boundDirs finds bindings that no longer protect anything.
func boundDirs(store space.Store, sp space.Space) []Finding {
	bindings, err := binding.Load(store)
	found := failed("bindings", Problem, err)
	dirs := bindings.Of(sp.Name)
	for _, dir := range dirs {
		if actual, _ := filepath.EvalSymlinks(dir); actual != dir {
			found = append(found, Finding{
				"bindings", Warning, "its directory " + dir + " has moved or is gone", "bind the new place, and run: quarters unbind " + human.ShellWord(dir),
			})
		} else if top := bindings.PartOf(dir); top != "" {
			found = append(found, Finding{
				"bindings", Warning, "its directory " + dir + " is only part of a repository, so git keeps no other author out of it",
				"give the space a clone of its own, or run: quarters bind " + sp.Name + " " + human.ShellWord(top),
			})
		}
	}
	if len(dirs) > 0 && sp.Kind == space.Clean && !bindings.HostFollows() {
		hint := "add it with: quarters bind " + sp.Name + " " + human.ShellWord(dirs[0])
		if line := bindings.HostLine(); line.Config != "" && gitconfig.ReadOnly(line.Config) {
			hint = "end " + line.Config + " with: " + line.Text
		}
		found = append(found, Finding{
			"bindings", Warning, "your git config lacks the line for bound directories, so the host's git works there as your personal self", hint,
		})
	}
	return found
}
