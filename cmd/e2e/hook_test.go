package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"example.com/quarters/core/text/human"
)

// hookedShell is how one shell gets the hook, and a prompt that ends in "ready>".
type hookedShell struct{ name, file, text string }

var hookedShells = []hookedShell{
	{"bash", ".bashrc", "PS1='ready> '\neval \"$(quarters hook bash)\"\n"},
	{"zsh", ".zshrc", "PS1='ready> '\neval \"$(quarters hook zsh)\"\n"},
	{"fish", ".config/fish/config.fish", "set fish_greeting\nfunction fish_prompt; echo -n 'ready> '; end\nquarters hook fish | source\n"},
}

// Without this directory fish spends seconds on the manual pages.
const fishIsQuick = ".local/share/fish/generated_completions/none"

// inHookedShells runs a test, which also needs that tool, in a home that each shell is hooked in.
func inHookedShells(t *testing.T, tool string, test func(*testing.T, *world, hookedShell)) {
	t.Parallel()
	for _, shell := range hookedShells {
		t.Run(shell.name, func(t *testing.T) {
			t.Parallel()
			need(t, shell.name, tool)
			w := newWorld(t)
			w.write(shell.file, shell.text)
			w.write(fishIsQuick, "")
			test(t, w, shell)
		})
	}
}

// typist works at a prompt, one command at a time.
type typist struct {
	*terminal
	lines int
}

// do types a line, and waits for the prompt of a space, or of the host, that follows it.
func (p *typist) do(line, space string) {
	p.t.Helper()
	p.lines++
	p.send(fmt.Sprintf("printf '\\033[H\\033[2J%%s\\n' line-%d:; %s\r", p.lines, line))
	eventually(p.t, "the line to run: "+line, func() bool { return strings.HasPrefix(p.screen(), fmt.Sprintf("line-%d:", p.lines)) })
	p.await(space)
}

func (p *typist) await(space string) {
	p.t.Helper()
	prompt := `^ready>`
	if space != "host" {
		prompt = `^\[` + space + `\] .*[>$#%]`
	}
	last := regexp.MustCompile(`(?m)` + prompt + `\s*\z`)
	eventually(p.t, "the prompt of "+space, func() bool { return last.MatchString(p.screen()) })
}

func TestTheHookFollowsTheDirectory(t *testing.T) {
	inHookedShells(t, "git", func(t *testing.T, w *world, shell hookedShell) {
		const odd = `it's $(a) [b]*`
		w.sh(`mkdir -p acme/src/inner notes ~/own "it's \$(a) [b]*"; ln -s acme/src link; git init -q ~/own
			quarters create acme; quarters create globex; quarters create agent --layer
			quarters bind acme acme; quarters bind globex acme/src/inner; quarters bind agent notes`)
		w.ok("bind", "globex", odd)
		w.quickFish("acme", "globex")
		p := &typist{terminal: w.terminal(200, 50, shell.name)}
		p.await("host")
		wantHere := func(dir, space string) {
			t.Helper()
			p.do(`echo "at:$PWD:"`, space)
			wantMentions(t, p.screen(), "at:"+dir+":")
		}
		cd := func(dir, space string) {
			t.Helper()
			p.do("cd "+human.ShellWord(dir), space)
			wantHere(dir, space)
		}

		p.do("sh -c 'echo $$ >"+w.dir+"/host-job; exec sleep 600' &", "host")
		p.do("cd "+w.dir+"/link", "acme")
		wantHere(w.dir+"/acme/src", "acme")
		p.do("sh -c 'echo $$ >"+w.dir+"/space-job; exec sleep 600' &", "acme")
		cd(w.dir+"/acme/src/inner", "globex")
		cd(w.dir+"/"+odd, "globex")
		cd(w.dir+"/notes", "agent")
		cd(w.dir, "host")
		w.sh(`kill $(cat host-job); kill $(cat space-job)`) // so both were alive

		// ~ is the space's home. What only the host's has leads there, but not with the space's author.
		cd(w.dir+"/acme", "acme")
		p.do("cd -", "host")
		wantHere(w.dir, "host")
		cd(w.dir+"/acme", "acme")
		p.do("cd", "acme")
		p.do("git -C "+w.home+"/own commit --allow-empty -m wrong", "acme")
		wantMentions(t, p.screen(), "this repository is not bound to the space acme")
		p.do("cd ~/own; git commit --allow-empty -m wrong", "host")
		wantMentions(t, p.screen(), "not bound to the space acme")
		wantHere(w.home+"/own", "host")

		// The space's shell has the terminal as any other would, and a shell that it starts stays put.
		cd(w.dir+"/acme", "acme")
		p.send("sh -c 'echo sleep''ing; exec sleep 600'\r")
		p.expect("sleeping")
		p.send("\x03")
		p.await("acme")
		p.do("stty -a", "acme")
		wantMentions(t, p.screen(), " icanon ", " echo ")
		p.do(shell.name, "acme")
		cd(w.dir, "acme")
		p.do("exit", "acme")
		if strings.Contains(p.output(), "not found") {
			t.Error("a shell lacks a part of the hook")
		}

		// A stopped job would end with its shell, which therefore stays.
		cd(w.dir+"/acme", "acme")
		p.do("sh -c 'kill -STOP $$'", "acme")
		p.do("cd ..", "acme")
		wantMentions(t, p.screen(), "stays in acme")
		p.do("fg", "host")

		cd(w.dir+"/acme", "acme")
		p.do("exit", "host")
		cd(w.dir+"/acme/src", "host")
		cd(w.dir, "host")
		cd(w.dir+"/acme", "acme")
		p.do("quarters unbind", "host")
		p.do("quarters bind acme", "acme")

		// A launch that fails says why, once.
		cd(w.dir, "host")
		w.write(".quarters/spaces/acme/settings.toml", "confin = true")
		p.do("cd acme", "host")
		wantMentions(t, p.screen(), "stays outside acme", "unknown key")
		p.do("true", "host")
		if strings.Contains(p.screen(), "unknown key") {
			t.Error("the launch was tried again")
		}
		wantText(t, w.sh("cd notes; "+shell.name+" -c 'source ~/"+shell.file+"; cd .; quarters current'"), "host")
	})
}

func TestTheHookLeadsOutOfASealedSpace(t *testing.T) {
	t.Parallel()
	need(t, "bash", "git")
	w := markedAccount(t, false)
	w.write(".bashrc", hookedShells[0].text)
	w.sh(`git init -q ~/code/app; quarters create acme --git-name A --git-email a@acme.example; quarters bind acme ~/code/app --guard-host`)
	for _, setting := range []string{"confine", "home_view"} {
		w.write(".quarters/spaces/acme/settings.toml", setting+" = true")
		p := &typist{terminal: w.terminal(200, 50, "bash")}
		p.await("host")
		p.do("cd ~/code/app", "acme")
		p.do("git commit --allow-empty -m "+setting, "acme")
		p.do("cd /usr", "host")
		wantText(t, w.sh("git -C ~/code/app log -1 --format='%s %ae'"), setting+" a@acme.example")
	}
}

func TestAPromptWhereNothingChangesStartsNoProcess(t *testing.T) {
	inHookedShells(t, "strace", func(t *testing.T, w *world, shell hookedShell) {
		w.sh(`mkdir -p acme/src own; quarters create acme --dotfiles ~/` + shell.file + `; quarters bind acme acme`)
		w.write(".quarters/spaces/acme/home/"+fishIsQuick, "")
		p := &typist{terminal: w.terminal(200, 50, "strace", "-fo", "trace", "-e", "trace=fork,vfork,clone,clone3", shell.name)}
		p.await("host")
		forks := func() string { return w.sh(`grep 'fork(\|clone3\?(' trace | grep -vc CLONE_THREAD`) }
		for _, step := range []struct{ enter, within, space string }{{"true", "cd own", "host"}, {"cd ../acme", "cd src", "acme"}} {
			p.do(step.enter, step.space)
			p.do("true", step.space)
			before := forks()
			p.do("true", step.space)
			p.do(step.within, step.space)
			wantText(t, forks(), strings.TrimSpace(before))
		}
	})
}

func TestASpaceCommitsThroughALinkButNotToTheHomesRepository(t *testing.T) {
	inHookedShells(t, "git", func(t *testing.T, w *world, shell hookedShell) {
		w.sh(`cd; git init -q; git init -q acme/app; ln -s acme/app link; ln -s app acme/current
			quarters create acme --git-name A --git-email a@acme.example; quarters bind acme acme`)
		w.write(".quarters/spaces/acme/home/"+fishIsQuick, "")
		p := &typist{terminal: w.terminal(200, 50, shell.name)}
		p.await("host")
		for _, from := range []string{"the host", "the space"} {
			p.do("cd "+w.home+"/link", "acme")
			p.do("git commit --allow-empty -m '"+from+"'", "acme")
			wantText(t, w.sh("git -C ~/acme/app log -1 --format='%s %ae'"), from+" a@acme.example")
			p.do("cd ..", "acme")
		}
		p.do("cd "+w.home+"/link", "acme")
		p.do("cd -", "acme")
		p.do("cd current", "acme")
		p.do(`echo "at:$PWD:"`, "acme")
		wantMentions(t, p.screen(), "/acme/current:")

		p.do("git -C "+w.home+" commit --allow-empty -m wrong", "acme")
		wantMentions(t, p.screen(), "this repository is not bound to the space acme")
	})
}
