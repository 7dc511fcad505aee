package spaces

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// consultancy is an account with a personal project and two clients, whose repositories are on one real sshd.
// The server takes every key for every repository, so only its log tells a wrong push from a right one.
type consultancy struct {
	*e2e.World
	pushed map[string][]string // the subjects of the commits that each project should have
}

// Before Quarters, the clients are kept apart as people do it: acme by a Host alias, globex by core.sshCommand.
const beforeQuarters = `work=$PWD; cd; rm .zshenv .tmux.conf; : >.ssh/known_hosts; : >"$work/authorized"
cat >.ssh/config <<END
Host forge-acme
	IdentityFile ~/.ssh/id_acme
Host forge*
	HostName 127.0.0.1
	Port $port
	HashKnownHosts yes
END
cat >.gitconfig <<'END'
[user]
	name = Sam
	email = me@own.example
	signingkey = ~/.ssh/id_ed25519.pub
[gpg]
	format = ssh
[commit]
	gpgsign = true
[alias]
	ship = "!f() { git add -A && git commit -q --allow-empty -m \"$1\" && git push -q origin HEAD:main; }; f"
[includeIf "gitdir:~/code/acme/"]
	path = .gitconfig-acme
[includeIf "gitdir:~/code/globex/"]
	path = .gitconfig-globex
END
mkdir -p .config/git; echo .env >.config/git/ignore
for client in acme globex; do
	ssh-keygen -qt ed25519 -N '' -f .ssh/id_$client
	git config -f .gitconfig-$client user.email me@$client.example; git config -f .gitconfig-$client user.signingkey "~/.ssh/id_$client.pub"
done
git config -f .gitconfig-globex core.sshCommand 'ssh -i ~/.ssh/id_globex -o IdentitiesOnly=yes'
for entry in own:ed25519:forge acme:acme:forge-acme globex:globex:forge; do
	set -- $(echo $entry | tr : ' ')
	echo "command=\"echo $1 \$SSH_ORIGINAL_COMMAND >>$work/served; eval \$SSH_ORIGINAL_COMMAND\" $(cat .ssh/id_$2.pub)" >>"$work/authorized"
	echo "$1 $(cat .ssh/id_$2.pub)" >>"$work/signers"
	git init -q --bare -b main "$work/$1.git"; git init -q -b main code/$1/app; git -C code/$1/app remote add origin $3:$work/$1.git
	echo SECRET=1 >code/$1/app/.env
done
ssh -o StrictHostKeyChecking=accept-new forge true 2>/dev/null
for project in own acme globex; do git -C code/$project/app ship first; done`

func newConsultancy(t *testing.T) *consultancy {
	t.Helper()
	e2e.Need(t, "git", "tmux", "bash", "zsh", "fish")
	w := e2e.MarkedAccount(t, false)
	port := e2e.StartSSHD(t, w)
	for _, shell := range hookedShells {
		w.Sh("cat >~/" + shell.file + " <<'END'\n" + shell.text + "END")
	}
	w.Sh(fmt.Sprintf("port=%d; mkdir -p ~/%s; %s", port, fishIsQuick, beforeQuarters))
	w.Sh(`for client in acme globex; do quarters create $client --for ~/code/$client; mkdir -p ~/.quarters/spaces/$client/home/` + fishIsQuick + `; done
		# From here on only Quarters knows the clients.
		cd; rm .gitconfig-* .ssh/id_acme* .ssh/id_globex*`)
	return &consultancy{w, map[string][]string{"own": {"first"}, "acme": {"first"}, "globex": {"first"}}}
}

func (c *consultancy) app(project string) string { return c.Home + "/code/" + project + "/app" }

// ship returns a command that commits and pushes in a project's directory, and notes that the server is to get it.
func (c *consultancy) ship(project string) string {
	subject := fmt.Sprint("work-", len(c.pushed[project]))
	c.pushed[project] = append(c.pushed[project], subject)
	return "git ship " + subject
}

// wantRightIdentities reads the server's own records: who signed and wrote each commit, and whose key opened each repository.
func (c *consultancy) wantRightIdentities() {
	c.T.Helper()
	for project, subjects := range c.pushed {
		var want []string
		for _, subject := range slices.Backward(subjects) {
			want = append(want, fmt.Sprintf("%s me@%s.example me@%[2]s.example G %[2]s", subject, project))
		}
		git := "git -c gpg.ssh.allowedSignersFile=$PWD/signers -C " + project + ".git "
		e2e.WantText(c.T, c.Sh(git+`log --all --name-only --format='%s %ae %ce %G? %GS'`), strings.Join(want, "\n"))
		e2e.WantText(c.T, c.Sh("grep /"+project+".git served | cut -d' ' -f1 | sort -u"), project)
		e2e.WantText(c.T, c.Sh("grep -c 'receive-pack.*/"+project+".git' served"), fmt.Sprint(len(subjects)))
	}
}

var (
	projects  = []string{"acme", "own", "globex", "acme"}
	promptFor = map[string]string{"own": "host", "acme": "acme", "globex": "globex"}
)

// A wayOfWorking ships once or more in each project.
type wayOfWorking struct {
	name string
	work func(c *consultancy)
}

func waysOfWorking() []wayOfWorking {
	ways := []wayOfWorking{{"exec", workByExec}, {"the host's git", workWithTheHostsGit}}
	for _, backend := range e2e.Backends() {
		ways = append(ways, wayOfWorking{"a layer on " + backend, func(c *consultancy) { workInLayers(c, backend) }})
	}
	for _, shell := range hookedShells {
		ways = append(ways,
			wayOfWorking{"the hook in " + shell.name, func(c *consultancy) { workAtPrompts(c, shell.name) }},
			wayOfWorking{"one line in " + shell.name, func(c *consultancy) { workInOneLine(c, shell.name) }},
			wayOfWorking{"tmux in " + shell.name, func(c *consultancy) { workInTmux(c, shell.name) }},
		)
	}
	return ways
}

func TestEveryWayOfWorkingCommitsAndPushesAsTheRightClient(t *testing.T) {
	t.Parallel()
	for _, way := range waysOfWorking() {
		t.Run(way.name, func(t *testing.T) {
			t.Parallel()
			c := newConsultancy(t)
			way.work(c)
			c.wantRightIdentities()
		})
	}
}

func workByExec(c *consultancy) {
	for _, client := range []string{"acme", "globex"} {
		c.Sh("cd " + c.app(client) + "; quarters exec . git pull -q origin main; quarters exec . " + c.ship(client))
		e2e.WantMentions(c.T, c.OK("doctor", client), "Nothing is wrong", c.app(client),
			"commits as Sam <me@"+client+".example>, signed with ~/.ssh/id_"+client+"\n", client+".git with ~/.ssh/id_"+client+"\n")
	}
}

func workInLayers(c *consultancy, backend string) {
	for _, project := range []string{"acme", "own", "globex"} {
		launch := "cd " + c.app(project) + "; quarters exec agent-" + project + " --backend " + backend + " --lend git:all -- "
		c.Sh("cd " + c.app(project) + "; quarters create agent-" + project + " --layer")
		c.Sh(launch + "git pull -q origin main; " + launch + c.ship(project))
	}
	// From a client's own shell, too.
	c.Sh("cd " + c.app("acme") + "; quarters exec acme -- quarters exec agent-acme --lend git:all -- " + c.ship("acme"))
	c.Sh("cd " + c.app("acme") + "; quarters exec acme -- sh -c 'cd ../../own/app; quarters exec agent-own --lend git:all -- " + c.ship("own") + "'")
}

func workWithTheHostsGit(c *consultancy) {
	for _, project := range projects {
		c.Sh("cd " + c.app(project) + "; " + c.ship(project))
		// As cron would, in a new clone.
		c.Sh(`url=$(git -C ` + c.app(project) + ` remote get-url origin); cd ` + c.app(project) + `/..; rm -rf app
			env -i HOME="$HOME" PATH=/usr/bin:/bin sh -ec "git clone -q $url app; cd app; ` + c.ship(project) + `"`)
	}
}

func (c *consultancy) openShell(shell string) *typist {
	p := &typist{Terminal: c.Terminal(200, 50, shell)}
	p.await("host")
	return p
}

func workAtPrompts(c *consultancy, shell string) {
	p := c.openShell(shell)
	for _, project := range projects {
		p.do("cd ~/code/"+project+"/app", promptFor[project])
		p.do(c.ship(project), promptFor[project])
	}
}

func workInOneLine(c *consultancy, shell string) {
	p := c.openShell(shell)
	for _, project := range projects {
		p.do("cd ~/code/"+project+" && cd app && git ship too-early", promptFor[project])
		e2e.WantMentions(c.T, p.Screen(), "the line stops here")
		p.do("cd app && "+c.ship(project), promptFor[project])
	}
}

func workInTmux(c *consultancy, shell string) {
	withOwnTmux(c.World, shell)
	p := c.openShell(shell)
	p.do("cd ~/code/acme/app", "acme")
	p.do("tmux new -d '"+c.ship("acme")+"; echo >"+c.Dir+"/shipped'", "acme")
	awaitFile(c.World, "shipped")
	p.Send("tmux new\r")
	e2e.Eventually(c.T, "tmux to clear the screen", func() bool { return !strings.Contains(p.Screen(), "line-") })
	p.await("acme")
	for _, project := range []string{"own", "globex", "acme"} {
		p.Send("tmux new-window -c " + c.app(project) + "\r")
		p.await(promptFor[project])
		p.do(c.ship(project), promptFor[project])
	}
}

func TestALayerLetIntoAClientsDirectoryBorrowsNoKeyOfTheClients(t *testing.T) {
	t.Parallel()
	c := newConsultancy(t)
	c.Sh("cd " + c.app("own") + "; quarters create mine --layer")
	for _, backend := range e2e.Backends() {
		c.Sh("cd " + c.app("globex") + "; quarters exec mine --anywhere --backend " + backend + " --lend git:all -- git ship " + backend)
		const pushed = `git -c gpg.ssh.allowedSignersFile=$PWD/signers -C globex.git log -1 --format='%s %ae %GS'; tail -1 served | cut -d' ' -f1`
		e2e.WantText(t, c.Sh(pushed), backend+" me@own.example own\nown")
	}
}
