package hostgit

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/platform/disk"
)

// Remote is one address that a project, or a submodule of it, uses.
type Remote struct {
	Name    string
	Address Address
	Login   string // as it stands in the URL
	Push    bool   // git pushes to it, and does not only fetch
	Config  Config // of the repository that has it
}

// Remotes may hold one address several times.
type Remotes []Remote

// Project is a work tree as git on the host sees it.
type Project struct {
	GitDirs []string // its own, shared by its linked work trees, then its submodules'; none if it is no repository
	Config  Config
	Remotes Remotes // the user's own
	All     Remotes // with those that came from a run
	// Ignored are the project's own keys that would matter to a connection or a signature, and are not trusted.
	Ignored []string
}

// ReadProject reads a work tree and its submodules. Of the addresses in their own files, the user's are those with a claim.
func ReadProject(top string, writable []string, claims []Claim) (Project, error) {
	r := reader{writable: writable, claims: claims}
	var err error
	r.Config, err = r.read(top, "")
	for _, url := range r.Config.All(ConfirmKey) {
		address, _, _ := ParseAddress(url)
		if remote, found := r.All.Find(address); found {
			r.Remotes = append(r.Remotes, remote)
		}
	}
	return r.Project, err
}

func commonDir(top string) string {
	if link, linked := gitdir.Follow(top); linked {
		return link.Common
	}
	if dir, err := filepath.EvalSymlinks(top + "/.git"); err == nil && disk.Exists(dir+"/HEAD") {
		return dir
	}
	return ""
}

type reader struct {
	Project
	writable []string
	claims   []Claim
}

// read adds the remotes of one work tree. Those of a submodule are named after its path.
func (r *reader) read(top, prefix string) (Config, error) {
	gitDir := commonDir(top)
	if gitDir == "" || slices.Contains(r.GitDirs, gitDir) {
		return nil, nil
	}
	r.GitDirs = append(r.GitDirs, gitDir)
	config, err := ReadConfig(top, r.writable)
	if err != nil {
		return nil, err
	}
	for _, setting := range config {
		if setting.ignored() && !slices.Contains(r.Ignored, setting.Key) {
			r.Ignored = append(r.Ignored, setting.Key)
		}
	}
	modules := slices.DeleteFunc(readFile(top+"/.gitmodules"), func(s Setting) bool { return !strings.HasPrefix(s.Key, "submodule.") })
	all := slices.Concat(modules, config).Trusted()
	users := all.claimedBy(r.claims, gitDir)
	r.Remotes, r.All = append(r.Remotes, users.remotes(prefix)...), append(r.All, all.remotes(prefix)...)
	for _, module := range modules.submodules() {
		known := len(r.Remotes)
		if _, err := r.read(filepath.Join(top, module.path), prefix+module.path+"/"); err != nil {
			return nil, err
		}
		if len(r.Remotes) == known { // it is not cloned yet, or a run cloned it
			r.Remotes, r.All = append(r.Remotes, users.origin(prefix, module)...), append(r.All, all.origin(prefix, module)...)
		}
	}
	return all, nil
}

func (c Config) remoteNames() (names []string) {
	for _, setting := range c {
		if section, name, _ := setting.Parts(); section == "remote" && name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (c Config) remotes(prefix string) (remotes Remotes) {
	for _, name := range c.remoteNames() {
		remotes = append(remotes, c.remote(prefix+name, c.All("remote."+name+".url"), c.All("remote."+name+".pushurl"))...)
	}
	return remotes
}

// remote follows git: a pushurl, or else a pushInsteadOf, takes the pushes away from a url.
func (c Config) remote(name string, urls, pushURLs []string) (remotes Remotes) {
	var fetches, pushes []string
	for _, url := range pushURLs {
		pushes = append(pushes, cmp.Or(c.rewrite(url, "insteadof"), url))
	}
	for _, url := range urls {
		fetches = append(fetches, cmp.Or(c.rewrite(url, "insteadof"), url))
		if other := c.rewrite(url, "pushinsteadof"); other != "" && pushURLs == nil {
			pushes = append(pushes, other)
		}
	}
	if pushes == nil {
		pushes, fetches = fetches, nil
	}
	for i, url := range slices.Concat(pushes, fetches) {
		if address, login, ok := ParseAddress(url); ok {
			remotes = append(remotes, Remote{name, address, login, i < len(pushes), c})
		}
	}
	return remotes
}

// rewrite applies the longest rule of that name, and is empty if none fits.
func (c Config) rewrite(url, rule string) (rewritten string) {
	longest := -1
	for _, setting := range c {
		section, base, name := setting.Parts()
		if rest, fits := strings.CutPrefix(url, setting.Value); fits && section == "url" && name == rule && len(setting.Value) > longest {
			rewritten, longest = base+rest, len(setting.Value)
		}
	}
	return rewritten
}

// Find returns the remote at an address, one that takes pushes if there is one.
func (remotes Remotes) Find(address Address) (found Remote, ok bool) {
	for _, remote := range remotes {
		if remote.Address.Same(address) && (!ok || (remote.Push && !found.Push)) {
			found, ok = remote, true
		}
	}
	return found, ok
}
