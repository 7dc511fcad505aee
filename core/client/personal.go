package client

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/home/identity"
	"example.com/quarters/platform/disk"
)

// publicForges serve everyone, so the key that is used for one under its own name is the user's, and no client's.
var publicForges = []string{"github.com", "gitlab.com", "bitbucket.org", "codeberg.org"}

// personal is what the host uses outside a client's directory.
type personal struct {
	settings listing
	git      identity.Git
	keys     map[string]bool // by the marks of ssh keys
}

func (p personal) isAuthor(a identity.Author) bool {
	return strings.EqualFold(a.Email, p.git.Author().Email)
}

func (p personal) hasKey(key string) bool {
	return slices.ContainsFunc(marksOf(key), func(mark string) bool { return p.keys[mark] })
}

func (p personal) addKeys(keys ...string) {
	for _, key := range keys {
		for _, mark := range marksOf(key) {
			p.keys[mark] = true
		}
	}
}

// marksOf tells a key by its contents, whatever its file is called. The key is the path of a private half, or a public half itself.
func marksOf(key string) (marks []string) {
	public := key
	if filepath.IsAbs(key) {
		text, _ := disk.Read(key+".pub", largestKey)
		public = string(text)
		if private, _ := disk.Read(key, largestKey); len(private) > 0 {
			marks = append(marks, string(private))
		}
	}
	if words := strings.Fields(public); len(words) > 1 {
		marks = append(marks, words[1])
	}
	return marks
}

// findPersonal needs the directory's repositories, for the servers that they use.
func (s *study) findPersonal() (err error) {
	p := &s.personal
	if p.settings, err = askGitForNew(s.env, s.home); err != nil {
		return err
	}
	p.settings = p.settings.without(s.isDerived)
	p.git, p.keys = p.settings.identity(s.home), map[string]bool{}
	p.addKeys(s.sshSigningKey(p.git))
	sshCommand := p.git.Get("core.sshcommand")
	if len(s.routes()) == 0 {
		return nil
	}
	routes := []route{{"", hostgit.Address{Host: anyServer}}, {sshCommand, hostgit.Address{Host: anyServer}}}
	for _, forge := range publicForges {
		if address, _, _ := hostgit.ParseAddress(p.settings.hostConfig().Rewrite("git@" + forge + ":any")); address.Scheme == hostgit.SSH {
			routes = append(routes, route{sshCommand, address})
		}
	}
	for _, r := range append(routes, s.personalRoutes()...) {
		c, err := s.ssh.resolve(r.sshCommand, r.to)
		if err != nil {
			return err
		}
		p.addKeys(c.keys...)
	}
	return nil
}

// personalRoutes are those of the personal repositories beside the directory, and elsewhere in the home.
// A key that one of them uses is personal, whatever the server.
func (s *study) personalRoutes() (routes []route) {
	parent := filepath.Dir(s.dir)
	// The search of a large home may give up before it comes to the neighbours.
	for _, dir := range slices.Compact([]string{parent, s.home}) {
		names, _ := findRepositories(dir, func(path string) bool {
			_, bound := s.bindings.CleanAt(path)
			return bound || path == s.dir || path == parent
		})
		for _, name := range names {
			top := filepath.Join(dir, name)
			if !s.mayShareAServer(top) {
				continue
			}
			all, err := askGit(s.env, top)
			if err == nil && s.personal.isAuthor(all.identity(s.home).Author()) {
				routes = append(routes, all.routes()...)
			}
		}
	}
	return routes
}

// mayShareAServer saves asking git about each of hundreds of repositories.
func (s *study) mayShareAServer(top string) bool {
	config, _ := disk.Read(top+"/.git/config", gitconfig.MaxBytes)
	return slices.ContainsFunc(s.routes(), func(r route) bool { return strings.Contains(string(config), serverName(r.to)) })
}
