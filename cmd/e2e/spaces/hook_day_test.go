package spaces

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// freelancer is an account whose dotfiles stow installed, with a personal project and three clients.
// Its forge writes down whose key made each push.
func freelancer(t *testing.T) *e2e.World {
	t.Helper()
	e2e.Need(t, "git", "stow", "tmux", "bash", "zsh", "fish")
	w := e2e.MarkedAccount(t, false)
	port := e2e.StartSSHD(t, w)
	w.Sh(`cd; rm -r .bashrc .zshenv .gitconfig .tmux.conf .config/fish; mkdir -p dotfiles/all/.config/fish ` + filepath.Dir(fishIsQuick))
	for _, shell := range hookedShells {
		// As in many a dotfiles repository, each start sets the author anew.
		w.Write("dotfiles/all/"+shell.file, "git config --global user.email me@own.example\n"+shell.text)
	}
	w.Sh(fmt.Sprintf(`work=$PWD; cd ~/dotfiles/all
		echo 'set -g status off' >.tmux.conf
		printf '[user]\nname = own\nemail = me@own.example\nsigningkey = ~/.ssh/id_ed25519\n[gpg]\nformat = ssh\n[commit]\ngpgsign = true\n' >.gitconfig
		printf '[alias]\nship = !git commit -q --allow-empty -m work && git push -q origin HEAD:main\n' >>.gitconfig
		cd ..; stow all; cd "$work"; : >authorized
		project() { # NAME HOME
			printf 'Host forge\n HostName 127.0.0.1\n Port %d\n StrictHostKeyChecking accept-new\n LogLevel ERROR\n' >"$2/.ssh/config"
			echo "command=\"echo $1 \$SSH_ORIGINAL_COMMAND >>$work/pushes; eval \$SSH_ORIGINAL_COMMAND\" $(cat "$2/.ssh/id_ed25519.pub")" >>authorized
			echo "$1 $(cat "$2/.ssh/id_ed25519.pub")" >>signers
			git init -q --bare $1.git; git init -q ~/code/$1; git -C ~/code/$1 remote add origin forge:$work/$1.git
		}
		project own ~
		echo 'dotfiles = ["~/.bashrc", "~/.zshrc", "~/.config/fish", "~/.gitconfig"]' >defaults.toml
		mkdir -m 700 ~/.quarters; mv defaults.toml ~/.quarters
		for client in acme globex initech; do
			quarters create $client --git-name $client --git-email me@$client.example --ssh-key
			mkdir -p ~/code/$client ~/.quarters/spaces/$client/home/%s
			quarters bind $client ~/code/$client --guard-host
			project $client ~/.quarters/spaces/$client/home
		done`, port, filepath.Dir(fishIsQuick)))
	return w
}

func TestADayBetweenThreeClientsNeverUsesTheWrongAuthorOrKey(t *testing.T) {
	t.Parallel()
	w := freelancer(t)
	spaceOf := map[string]string{"own": "host", "acme": "acme", "globex": "globex", "initech": "initech"}
	shipped := map[string]int{}
	ship := func(p *typist, project string) {
		p.do("git ship", spaceOf[project])
		shipped[project]++
	}
	day := func(p *typist) {
		for _, project := range []string{"own", "acme", "globex", "own", "initech", "acme"} {
			p.do("cd ~/code/"+project, spaceOf[project])
			ship(p, project)
		}
		// A commit on the line of its cd would be made by the shell before, so the line stops. With no cd, git refuses.
		for _, project := range []string{"globex", "own", "initech"} {
			other := "git -C " + w.Home + "/code/acme "
			p.do("cd ~/code/"+project+"; git ship; git push origin HEAD:refs/heads/wrong", spaceOf[project])
			e2e.WantMentions(t, p.Screen(), "the line stops here")
			p.do(other+"ship; "+other+"push origin HEAD:refs/heads/wrong", spaceOf[project])
			if refusals := strings.Count(p.Screen(), "quarters: this repository"); refusals != 2 {
				t.Errorf("git refused %d times in %s:\n%s", refusals, project, p.Screen())
			}
		}
	}
	for _, shell := range hookedShells {
		p := &typist{Terminal: w.Terminal(200, 50, shell.name)}
		p.await("host")
		day(p)
		p.HangUp()

		tmux := "tmux -S " + w.Dir + "/tmux-" + shell.name
		t.Cleanup(func() { w.Finish(w.Command("sh", "-c", tmux+" kill-server")) })
		p = &typist{Terminal: w.Terminal(200, 50, "sh", "-c", tmux+" new-session -c ~/code/globex "+shell.name)}
		p.await("globex")
		ship(p, "globex")
		p.do("cd ~/code/acme", "acme")
		w.Sh(tmux + " new-window -c ~/code/own " + shell.name)
		p.await("host")
		ship(p, "own")
		w.Sh(tmux + ` new-window -c "$(` + tmux + ` display-message -pt :0 '#{pane_current_path}')" ` + shell.name)
		p.await("acme")
		ship(p, "acme")
	}
	for project, n := range shipped {
		e2e.WantText(t, w.Sh(fmt.Sprintf(`git -c gpg.ssh.allowedSignersFile=$PWD/signers -C %s.git log --all --format='%%an %%ae %%ce %%G? %%GS' | uniq -c | xargs`, project)),
			fmt.Sprintf("%d %s me@%[2]s.example me@%[2]s.example G %[2]s", n, project))
		e2e.WantText(t, w.Sh(fmt.Sprintf(`grep /%s.git pushes | cut -d' ' -f1 | uniq -c | xargs`, project)), fmt.Sprint(n, " ", project))
	}
	for _, client := range []string{"acme", "globex", "initech"} {
		e2e.WantMentions(t, w.OK("doctor", client), "Nothing is wrong")
	}
}
