package spaces

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// Git passes over an included file that is missing, but stops at one that it may not read.
func TestGitWorksInALayerThatShowsTheLineForBindings(t *testing.T) {
	e2e.Need(t, "git")
	e2e.InModes(t, func(t *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		w.Sh(`git config --global user.name Me; git config --global user.email me@home.example; git init -q own; mkdir acme globex
			quarters create acme; quarters bind acme acme
			quarters --root "$PWD/store" create globex; quarters --root "$PWD/store" bind globex globex`)
		e2e.WantText(t, w.Sh(`cd own; $RUN git commit -q --allow-empty -m layered; git log --format=%ae`), "me@home.example")
		// The launch's own store is hidden wherever it is.
		w.Sh(`export QUARTERS_ROOT="$PWD/store"; quarters create s --layer; cd own; $RUN git commit -q --allow-empty -m elsewhere
			$RUN sh -c 'echo "[alias] co = checkout" >>~/.gitconfig'; quarters home s apply --all`)
		e2e.WantText(t, w.Sh(`git config alias.co; grep -c 'guard.gitconfig"$' ~/.gitconfig`), "checkout\n2")
	}, "overlay", "links", "links-landlock")
}

func TestTheHostsGitSignsInASealedSpace(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "git", "ssh-keygen")
	w := e2e.NewGuestWorld(t)
	w.Sh(`git init -q ~/app; mkdir tmp; quarters create acme --git-name A --git-email a@acme.example --ssh-key; quarters bind acme ~/app`)
	for _, setting := range []string{"confine", "home_view"} {
		w.Write(".quarters/spaces/acme/settings.toml", setting+" = true")
		const commit = `export TMPDIR=$PWD/tmp; cd ~/app; git commit -q --allow-empty -m host; git log -1 --format='%ae %G?'`
		e2e.WantText(t, w.Sh(commit), "a@acme.example G")
	}
}

func TestTheHostsGitSendsNoPersonalLoginFromAClientsDirectory(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "git")
	for name, setting := range map[string]string{
		"a header":           `http.extraHeader "Authorization: Bearer $WHO"`,
		"a header for a URL": `http.http://$SERVER/.extraHeader "Authorization: Bearer $WHO"`,
		"a rewrite":          `url.http://me:$WHO@$SERVER/.insteadOf http://$SERVER/`,
		"a prompt":           `core.askPass $PWD/ask-$WHO`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			logins := make(chan string, 100)
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				_, password, _ := r.BasicAuth()
				logins <- cmp.Or(password, r.Header.Get("Authorization"))
				w.Header().Set("WWW-Authenticate", `Basic realm="forge"`)
				w.WriteHeader(http.StatusUnauthorized)
			}))
			t.Cleanup(server.Close)
			w := e2e.NewWorld(t)
			w.Env = append(w.Env, "SERVER="+server.Listener.Addr().String(), "GIT_TERMINAL_PROMPT=0")
			sentFrom := func(dir string) (sent string) {
				w.Sh("git -C " + dir + " ls-remote http://$SERVER/app.git || :")
				for len(logins) > 0 {
					sent += <-logins
				}
				return sent
			}
			w.Sh(`printf '#!/bin/sh\necho personal' >ask-personal; chmod +x ask-personal; WHO=personal; git config --global ` + setting + `
				git init -q own; git init -q acme/app; quarters create acme --for acme --git-name A --git-email a@acme.example`)
			e2e.WantMentions(t, sentFrom("own"), "personal")
			e2e.WantText(t, sentFrom("acme/app"), "")
			if name != "a prompt" {
				w.Sh("WHO=client; quarters exec acme -- git config --global " + setting)
				e2e.WantMentions(t, sentFrom("acme/app"), "client")
				e2e.WantNone(t, sentFrom("acme/app"), "personal")
			}
		})
	}
}

func TestAKeyThatAPersonalRepositoryUsesIsNotTheClients(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "git", "ssh", "ssh-keygen")
	w := e2e.NewWorld(t)
	said := w.Sh(`cd; mkdir .ssh; ssh-keygen -qt ed25519 -N '' -f .ssh/mine; printf 'Host forge.example\nIdentityFile ~/.ssh/mine\n' >.ssh/config
		git config --global user.name Me; git config --global user.email me@home.example
		for top in src/blog clients/acme/app; do git init -q $top; git -C $top remote add origin git@forge.example:$top; done
		quarters create acme --for clients/acme --git-name A --git-email a@acme.example; test ! -e .quarters/spaces/acme/home/.ssh/mine`)
	e2e.WantMentions(t, said, "~/.ssh/mine, which is your personal one")
}

func TestDoctorNamesARepositoryWhoseOwnSSHCommandBypassesItsSpace(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "git", "ssh", "ssh-keygen")
	w := e2e.NewWorld(t)
	w.Sh(`cd; mkdir .ssh; ssh-keygen -qt ed25519 -N '' -f .ssh/acme; git init -q acme/app; cd acme/app
		git remote add origin git@forge.example:app; git config core.sshCommand 'ssh -i ~/.ssh/acme'
		quarters create acme --for ~/acme --git-name A --git-email a@acme.example`)
	e2e.WantMentions(t, w.Run("doctor", "acme").Stdout, "the host's git offers the host's keys", "--unset core.sshCommand")
	w.Sh("git -C ~/acme/app config --unset core.sshCommand")
	e2e.WantMentions(t, w.OK("doctor", "acme"), "with ~/.ssh/acme", "Nothing is wrong")
}

func TestAWorkTreeThatWaitsFollowsTheRenameOfItsClient(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "git")
	for _, repository := range []string{"$PWD/acme/app", "$HOME/.quarters/spaces/acme/home/app"} {
		w := e2e.NewWorld(t)
		w.Sh(`mkdir acme; quarters create acme --for acme --git-name A --git-email a@acme.example; quarters create agent --layer --on acme
			git init -q ` + repository + `; cd ` + repository + `; git commit -q --allow-empty -m first
			quarters exec agent -- sh -ec 'git worktree add -q --detach ~/tree; git -C ~/tree commit -q --allow-empty -m waits'
			cd; quarters rename acme globex; quarters home agent apply --all`)
		e2e.WantText(t, w.Sh("cd ~/.quarters/spaces/globex/home/tree; git worktree prune; git log -1 --format=%s"), "waits")
	}
}

func TestRemovingAClientSaysFirstThatALayerHoldsWork(t *testing.T) {
	t.Parallel()
	w := e2e.NewWorld(t)
	w.Sh("quarters create acme; quarters create agent --layer --on acme; quarters exec agent -- sh -c 'echo new >~/.toolrc'")
	e2e.WantMentions(t, w.Exits(2, "rm", "acme").Stderr, `It cannot be removed yet: 1 change waits in the layer "agent"`)
}

func TestDoctorNamesAPersonalLoginThatTheHostsGitWouldSend(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "git")
	const client = `git init -q acme/app; git -C acme/app remote add origin https://forge.example/app.git
		quarters create acme --for acme --git-name A --git-email a@acme.example` + "\n"
	for script, want := range map[string]string{
		client + "git config --global http.extraHeader 'Authorization: Bearer mine'":                                    "gets your own http.extraheader",
		"git config --global url.https://mine@forge.example/app.git.insteadOf https://forge.example/app.git\n" + client: "gets your own login",
	} {
		w := e2e.NewWorld(t)
		w.Sh(script)
		e2e.WantMentions(t, w.Run("doctor", "acme").Stdout, want)
	}
}
