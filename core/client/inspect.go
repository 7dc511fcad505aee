package client

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/home/identity"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
	"example.com/quarters/platform/work"
)

// Repository says as whom one work tree would commit and push in its space.
type Repository struct {
	Path       string
	Author     identity.Author
	SigningKey string // empty if commits are not signed
	Pushes     []Push
	Troubles   []Trouble
}

// Push is a remote, and what git would log in with.
type Push struct {
	Remote  string   `json:"remote"`
	Address string   `json:"address"`
	Keys    []string `json:"keys,omitempty"`  // for ssh; ~ is the space's home
	Login   string   `json:"login,omitempty"` // in words, where it is no key
}

// Trouble is why a repository cannot commit or push, or would do so as someone else.
type Trouble struct{ Reason, Hint string }

// Phrases word all but the troubles, each as the rest of "it …".
func (r Repository) Phrases() []string {
	phrases := []string{"commits as " + cmp.Or(r.Author.String(), "no one")}
	if r.SigningKey != "" {
		phrases[0] += ", signed with " + r.SigningKey
	}
	for _, push := range r.Pushes {
		phrases = append(phrases, "pushes to "+push.Address+" with "+cmp.Or(strings.Join(push.Keys, " or "), push.Login, "no key"))
	}
	return phrases
}

// inspection is one look at the repositories of a clean space.
type inspection struct {
	store    space.Store
	space    space.Space
	bindings binding.Table
	env      hostenv.Env // the space's, as far as git and ssh care
	ssh      *resolver
	personal identity.Author
}

// Inspect looks at each repository in a clean space's directories. For a sealed space it runs no command that the space's ssh config names.
func Inspect(store space.Store, sp space.Space, sealed bool) (found []Repository, complete bool) {
	h := store.Host
	in := inspection{store: store, space: sp, personal: identity.GitOf(h.Env).Author()}
	in.env = hostenv.Env{"HOME": sp.Home(), "PATH": h.Env["PATH"], "USER": h.Env["USER"]}
	if sealed {
		in.env["SHELL"], _ = proc.Look("false", "/usr/bin:/bin")
	}
	in.ssh = &resolver{env: in.env}
	in.bindings, _ = binding.Load(store) // doctor reports damage by itself
	tops, complete := boundWorkTrees(in.bindings, sp.Name)
	return work.Map(tops, in.repository), complete
}

func (r *Repository) trouble(hint, format string, args ...any) {
	r.Troubles = append(r.Troubles, Trouble{fmt.Sprintf(format, args...), hint})
}

func (in inspection) repository(top string) Repository {
	r := Repository{Path: top}
	all, err := askGit(in.env, top)
	if err != nil {
		r.trouble("", "cannot be checked: %v", err)
		return r
	}
	in.checkCommits(&r, all.identity(in.space.Home()))
	for _, remote := range all.hostConfig().Remotes() {
		if remote.Push {
			in.checkPush(&r, remote, all)
		}
	}
	in.checkHostsGit(&r, all)
	return r
}

func (in inspection) command(text string) string {
	return "quarters exec " + in.space.Name + " " + text
}

func (in inspection) checkCommits(r *Repository, git identity.Git) {
	r.Author = git.Author()
	if missing := r.Author.Missing(); missing != "" {
		r.trouble("set it with: "+in.command("git config --global "+missing+" ..."), "cannot commit, as it has no %s", missing)
	} else if strings.EqualFold(r.Author.Email, in.personal.Email) {
		r.trouble("see where that is set with: "+in.command("git config --show-origin user.email"), "would commit as your personal self")
	}
	if !git.IsTrue("commit.gpgsign") {
		return
	}
	r.SigningKey = git.SigningKey()
	if err := git.MissingSigningKey(); err != nil {
		r.trouble("make a key in the space, or copy one in with quarters adopt", "cannot commit, as it is to sign and %v", err)
	}
}

func (in inspection) checkPush(r *Repository, remote hostgit.Remote, all listing) {
	push := Push{Remote: remote.Name, Address: remote.Address.String()}
	sshCommand := remote.Config.Get(hostgit.SSHCommand)
	switch {
	case remote.Login != "":
		push.Login = "the login in its address"
	case remote.Address.Scheme != hostgit.SSH && all.hasHelperFor(remote.Address):
		push.Login = "the space's credential helper"
	case remote.Address.Scheme != hostgit.SSH:
		push.Login = "no stored login"
		r.trouble("log in once in the space, as with: "+in.command("gh auth login"), "cannot push to %s without asking, as the space has no credential helper for it", remote.Name)
	case !isPlainSSH(sshCommand):
		push.Login = "whatever its core.sshCommand picks"
	default:
		in.checkKeys(r, &push, sshCommand, remote.Address)
	}
	r.Pushes = append(r.Pushes, push)
}

func (in inspection) checkKeys(r *Repository, push *Push, sshCommand string, to hostgit.Address) {
	c, err := in.ssh.resolve(sshCommand, to)
	if err != nil {
		r.trouble("mend the space's ~/.ssh/config", "cannot push to %s: %v", push.Remote, err)
		return
	}
	for _, key := range c.keys {
		if disk.Within(key, in.store.Host.Home()) && !disk.Within(key, in.space.Root) {
			r.trouble("if it is the client's, move it in with quarters adopt, and name it with ~", "would push to %s with %s, a key of the host's", push.Remote, key)
		}
		push.Keys = append(push.Keys, human.Tilde(key, in.space.Home()))
	}
	switch agent := c.Get("identityagent"); {
	case len(c.keys) > 0:
	case filepath.IsAbs(agent):
		push.Login = "any key of the agent at " + agent
	default:
		r.trouble("make one with: "+in.command("ssh-keygen -t ed25519")+"; or copy one in with quarters adopt", "cannot push to %s, as the space has no key for it", push.Remote)
	}
}

// hasHelperFor follows git, for which an empty helper clears those before it.
func (l listing) hasHelperFor(to hostgit.Address) (has bool) {
	for _, e := range l {
		forServer := e.Subsection == "" || strings.Contains(e.Subsection, "*") || strings.Contains(e.Subsection, to.Host)
		if e.Section == "credential" && e.Key == "helper" && forServer {
			has = e.Value != ""
		}
	}
	return has
}

// bypassesSpacesSSH reports a repository whose own ssh command takes the place of the one that runs in its space.
func (l listing) bypassesSpacesSSH() bool {
	return len(l.routes()) > 0 && slices.ContainsFunc(l, func(e entry) bool { return e.local && e.Name() == hostgit.SSHCommand })
}

// gainsLogin reports a remote whose address has a login here, and has none in the space.
func (l listing) gainsLogin(inSpace listing) bool {
	return slices.ContainsFunc(l.hostConfig().Remotes(), func(remote hostgit.Remote) bool {
		hasOwn := func(own hostgit.Remote) bool { return own.Push && own.Name == remote.Name && own.Login != "" }
		return remote.Push && remote.Login != "" && !slices.ContainsFunc(inSpace.hostConfig().Remotes(), hasOwn)
	})
}

// checkHostsGit finds what outranks the space's identity for editors and cron.
func (in inspection) checkHostsGit(r *Repository, inSpace listing) {
	h := in.store.Host
	all, err := askGit(h.Env, r.Path)
	if err != nil || !in.bindings.HostFollows() {
		return // the lack of the line is a finding of its own
	}
	var outranking *entry
	covered := false
	for i, e := range all {
		if isFromStore(in.store, e) {
			covered, outranking = true, nil
		} else if !e.local && (identity.SaysWhoYouAre(e.Setting) || binding.IsLogin(e.Setting)) {
			outranking = &all[i]
		}
	}
	bindAgain := "mend it with: quarters bind " + in.space.Name + " " + human.ShellWord(in.bindings.Of(in.space.Name)[0])
	switch author := all.identity(h.Home()).Author(); {
	case !covered:
		r.trouble("give the space a clone of its own", "is not the space's to the host's git, as its git directory lies elsewhere")
	case all.bypassesSpacesSSH():
		unset := "git -C " + human.ShellWord(r.Path) + " config --unset core.sshCommand"
		r.trouble("name the key in the space's ~/.ssh/config, if it is not there yet, and run: "+unset, "has a core.sshCommand of its own, so the host's git offers the host's keys")
	case outranking != nil:
		r.trouble(bindAgain, "gets your own %s.%s from the host's git, as that follows the line for bound directories in %s", outranking.Section, outranking.Key, outranking.file)
	case all.gainsLogin(inSpace):
		r.trouble("use a credential helper for that server instead", "gets your own login from the host's git, by a url.insteadOf that names its whole address")
	case author != r.Author && binding.Stale(in.store, in.space.Name):
		r.trouble(bindAgain, "gets the space's earlier author, %s, from the host's git", author)
	case author != r.Author:
		r.trouble("set the author in the repository, or in the space's ~/.gitconfig itself", "gets another author, %s, from the host's git", author)
	}
}
