package toolchain

import (
	"bufio"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// installed is what the user's programs need of the home, beyond the directories in PATH.
type installed struct {
	paths []string // with no links in them
	links []string // on the way to those

	home    string
	through settings.Shares // a run can write there, so nothing there may ask for more
	table   func() *pathtable.Table
	seen    map[string]bool
}

// findInstalled follows the programs in the home's directories of PATH, and the project's virtual environments.
func (s Search) findInstalled() installed {
	found := installed{home: s.Home, through: s.Through, table: sync.OnceValue(pathtable.New), seen: map[string]bool{}}
	for _, entry := range s.Spec.HostPath() {
		dir, err := filepath.EvalSymlinks(entry)
		switch {
		case err != nil || !disk.Within(dir, s.Home) || dir == s.Home:
		case s.Through.Include(dir):
			found.interpreterOf(filepath.Dir(dir))
		default:
			found.programsIn(dir)
		}
	}
	for dir := s.Dir; s.Through.Include(dir) && dir != "/"; dir = filepath.Dir(dir) {
		entries, _ := disk.List(dir)
		for _, entry := range entries {
			if entry.IsDir() && strings.Contains(entry.Name(), "env") {
				found.interpreterOf(dir + "/" + entry.Name())
			}
		}
	}
	return found
}

func (f *installed) programsIn(dir string) {
	entries, _ := disk.List(dir)
	for _, entry := range entries {
		path := dir + "/" + entry.Name()
		switch target, err := os.Readlink(path); {
		case err != nil && filepath.Base(dir) != "shims":
			f.script(path)
		case filepath.IsAbs(target):
			f.program(target)
		case strings.Contains(target, "/"):
			f.program(filepath.Join(dir, target))
		}
	}
}

// interpreterOf takes in nothing but a Python: a run may have aimed the link at anything.
func (f *installed) interpreterOf(venv string) {
	python, err := filepath.EvalSymlinks(venv + "/bin/python")
	if err != nil || !isVenv(venv) {
		return
	}
	libraries, _ := filepath.Glob(pathtable.Escape(filepath.Dir(filepath.Dir(python))) + "/lib/py*/os.py")
	if len(libraries) > 0 && strings.HasPrefix(filepath.Base(python), "py") {
		f.program(venv + "/bin/python")
	}
}

func isVenv(dir string) bool { return disk.Exists(dir + "/pyvenv.cfg") }

func (f *installed) program(path string) {
	if f.seen[path] {
		return
	}
	f.seen[path] = true
	target, err := filepath.EvalSymlinks(path)
	if info, _ := os.Stat(target); err != nil || info == nil || !info.Mode().IsRegular() || info.Mode()&0o111 == 0 {
		return
	}
	f.links = append(f.links, disk.LinksTo(path)...)
	if !disk.Within(target, f.home) || f.through.Include(target) {
		return
	}
	f.add(f.installOf(target))
	if venv := filepath.Dir(filepath.Dir(target)); isVenv(venv) {
		f.interpreterOf(venv)
	} else {
		f.script(target)
	}
}

// script takes in the interpreter that a file's first line names in the home.
func (f *installed) script(path string) {
	file, err := disk.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	const longestLine = 256 // that the kernel reads
	line, _ := bufio.NewReaderSize(file, longestLine).ReadSlice('\n')
	command, isScript := strings.CutPrefix(string(line), "#!")
	words := strings.Fields(command)
	if !isScript || len(words) == 0 || !filepath.IsAbs(words[0]) || f.seen[words[0]] {
		return
	}
	bin, err := filepath.EvalSymlinks(filepath.Dir(words[0]))
	if err != nil || !disk.Within(bin, f.home) {
		return
	}
	if !isVenv(filepath.Dir(bin)) && !f.through.Include(bin) {
		f.program(words[0])
		return
	}
	f.add(f.installOf(bin + "/python"))
	f.interpreterOf(filepath.Dir(bin))
}

// installOf lists a program and what it may load from around it. A tool's top directory is
// never among that, since it may hold the tool's logins.
func (f *installed) installOf(program string) []string {
	dir := filepath.Dir(program)
	if prefix, rest, inPackage := strings.Cut(program, "/node_modules/"); inPackage {
		if filepath.Base(prefix) != "lib" {
			return []string{prefix + "/node_modules"} // where its dependencies are too
		}
		name, rest, _ := strings.Cut(rest, "/")
		if strings.HasPrefix(name, "@") {
			name += "/" + strings.Split(rest, "/")[0]
		}
		return []string{prefix + "/node_modules/" + name}
	}
	if parts := restOfInstall(dir, f.home); parts != nil {
		return append(parts, dir)
	}
	rel, _ := disk.Below(dir, f.home)
	if pathtable.Match("{.local/share/*,.local/opt,.local/lib,opt}/{*,*/**/*}", rel) && filepath.Base(dir) != "versions" {
		return []string{dir}
	}
	return []string{program}
}

// add passes over what is, or holds, a credential or a masked file.
func (f *installed) add(paths []string) {
	private := func(traits assets.Trait) bool { return traits.IsPrivate() || traits.Has(assets.Masked) }
	for _, path := range paths {
		resolved, err := filepath.EvalSymlinks(path)
		rel, inHome := disk.Below(resolved, f.home)
		isBelowHome := err == nil && inHome && rel != ""
		if !isBelowHome || private(f.table().Of(rel)) || slices.Contains(f.paths, resolved) {
			continue
		}
		// Of a link, such as lib64, only the link itself is taken. It must not bring in what it leads to.
		if resolved != path {
			f.links = append(f.links, path)
			continue
		}
		isPrivateBelow := func(rule pathtable.Rule) bool { return private(rule.Traits) && disk.Within(rule.Pattern, rel) }
		if !slices.ContainsFunc(f.table().Rules(), isPrivateBelow) {
			f.paths = append(f.paths, path)
		}
	}
}
