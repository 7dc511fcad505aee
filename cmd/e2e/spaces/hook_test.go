package spaces

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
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
func inHookedShells(t *testing.T, tool string, test func(*testing.T, *e2e.World, hookedShell)) {
	t.Parallel()
	for _, shell := range hookedShells {
		t.Run(shell.name, func(t *testing.T) {
			t.Parallel()
			e2e.Need(t, shell.name, tool)
			w := e2e.NewWorld(t)
			w.Write(shell.file, shell.text)
			w.Write(fishIsQuick, "")
			test(t, w, shell)
		})
	}
}

// typist works at a prompt, one command at a time.
type typist struct {
	*e2e.Terminal
	lines int
}

// do types a line, and waits for the prompt of a space, or of the host, that follows it.
func (p *typist) do(line, space string) {
	p.T.Helper()
	p.lines++
	p.Send(fmt.Sprintf("printf '\\033[H\\033[2J%%s\\n' line-%d:; %s\r", p.lines, line))
	e2e.Eventually(p.T, "the line to run: "+line, func() bool { return strings.HasPrefix(p.Screen(), fmt.Sprintf("line-%d:", p.lines)) })
	p.await(space)
}

func (p *typist) await(space string) {
	p.T.Helper()
	prompt := `^ready>`
	if space != "host" {
		prompt = `^\[` + space + `\] .*[>$#%]`
	}
	last := regexp.MustCompile(`(?m)` + prompt + `\s*\z`)
	e2e.Eventually(p.T, "the prompt of "+space, func() bool { return last.MatchString(p.Screen()) })
}

func TestTheHookFollowsTheDirectory(t *testing.T) {
	inHookedShells(t, "git", func(t *testing.T, w *e2e.World, shell hookedShell) {
		const odd = `it's $(a) [b]*`
		w.Sh(`mkdir -p acme/src/inner notes ~/own "it's \$(a) [b]*"; ln -s acme/src link; git init -q ~/own
			quarters create acme; quarters create globex; quarters create agent --layer
			quarters bind acme acme; quarters bind globex acme/src/inner; quarters bind agent notes`)
		w.OK("bind", "globex", odd)
		quickFish(w, "acme", "globex")
		p := &typist{Terminal: w.Terminal(200, 50, shell.name)}
		p.await("host")
		wantHere := func(dir, space string) {
			t.Helper()
			p.do(`echo "at:$PWD:"`, space)
			e2e.WantMentions(t, p.Screen(), "at:"+dir+":")
		}
		cd := func(dir, space string) {
			t.Helper()
			p.do("cd "+human.ShellWord(dir), space)
			wantHere(dir, space)
		}

		p.do("sh -c 'echo $$ >"+w.Dir+"/host-job; exec sleep 600' &", "host")
		p.do("cd "+w.Dir+"/link", "acme")
		wantHere(w.Dir+"/acme/src", "acme")
		p.do("sh -c 'echo $$ >"+w.Dir+"/space-job; exec sleep 600' &", "acme")
		cd(w.Dir+"/acme/src/inner", "globex")
		cd(w.Dir+"/"+odd, "globex")
		cd(w.Dir+"/notes", "agent")
		cd(w.Dir, "host")
		w.Sh(`kill $(cat host-job); kill $(cat space-job)`) // so both were alive

		// ~ is the space's home. What only the host's has leads there, but not with the space's author.
		cd(w.Dir+"/acme", "acme")
		p.do("cd -", "host")
		wantHere(w.Dir, "host")
		cd(w.Dir+"/acme", "acme")
		p.do("cd", "acme")
		p.do("git -C "+w.Home+"/own commit --allow-empty -m wrong", "acme")
		e2e.WantMentions(t, p.Screen(), "this repository is not bound to the space acme")
		p.do("cd ~/own; git commit --allow-empty -m wrong", "host")
		e2e.WantMentions(t, p.Screen(), "not bound to the space acme")
		wantHere(w.Home+"/own", "host")

		// The space's shell has the terminal as any other would, and a shell that it starts stays put.
		cd(w.Dir+"/acme", "acme")
		p.Send("sh -c 'echo sleep''ing; exec sleep 600'\r")
		p.Expect("sleeping")
		p.Send("\x03")
		p.await("acme")
		p.do("stty -a", "acme")
		e2e.WantMentions(t, p.Screen(), " icanon ", " echo ")
		p.do(shell.name, "acme")
		cd(w.Dir, "acme")
		p.do("exit", "acme")
		if strings.Contains(p.Output(), "not found") {
			t.Error("a shell lacks a part of the hook")
		}

		// A stopped job would end with its shell, which therefore stays.
		cd(w.Dir+"/acme", "acme")
		p.do("sh -c 'kill -STOP $$'", "acme")
		p.do("cd ..", "acme")
		e2e.WantMentions(t, p.Screen(), "stays in acme")
		p.do("fg", "host")

		cd(w.Dir+"/acme", "acme")
		p.do("exit", "host")
		cd(w.Dir+"/acme/src", "host")
		cd(w.Dir, "host")
		cd(w.Dir+"/acme", "acme")
		p.do("quarters unbind", "host")
		p.do("quarters bind acme", "acme")

		// A launch that fails says why, once.
		cd(w.Dir, "host")
		w.Write(".quarters/spaces/acme/settings.toml", "confin = true")
		p.do("cd acme", "host")
		e2e.WantMentions(t, p.Screen(), "stays outside acme", "unknown key")
		p.do("true", "host")
		if strings.Contains(p.Screen(), "unknown key") {
			t.Error("the launch was tried again")
		}
		e2e.WantText(t, w.Sh("cd notes; "+shell.name+" -c 'source ~/"+shell.file+"; cd .; quarters current'"), "host")
	})
}

func TestTheHookLeadsOutOfASealedSpace(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "bash", "git")
	w := e2e.MarkedAccount(t, false)
	w.Write(".bashrc", hookedShells[0].text)
	w.Sh(`git init -q ~/code/app; quarters create acme --git-name A --git-email a@acme.example; quarters bind acme ~/code/app --guard-host`)
	for _, setting := range []string{"confine", "home_view"} {
		w.Write(".quarters/spaces/acme/settings.toml", setting+" = true")
		p := &typist{Terminal: w.Terminal(200, 50, "bash")}
		p.await("host")
		p.do("cd ~/code/app", "acme")
		p.do("git commit --allow-empty -m "+setting, "acme")
		p.do("cd /usr", "host")
		e2e.WantText(t, w.Sh("git -C ~/code/app log -1 --format='%s %ae'"), setting+" a@acme.example")
	}
}

func TestAPromptWhereNothingChangesStartsNoProcess(t *testing.T) {
	inHookedShells(t, "strace", func(t *testing.T, w *e2e.World, shell hookedShell) {
		w.Sh(`mkdir -p acme/src own; quarters create acme --dotfiles ~/` + shell.file + `; quarters bind acme acme`)
		w.Write(".quarters/spaces/acme/home/"+fishIsQuick, "")
		p := &typist{Terminal: w.Terminal(200, 50, "strace", "-fo", "trace", "-e", "trace=fork,vfork,clone,clone3", shell.name)}
		p.await("host")
		forks := func() string { return w.Sh(`grep 'fork(\|clone3\?(' trace | grep -vc CLONE_THREAD`) }
		for _, step := range []struct{ enter, within, space string }{{"true", "cd own", "host"}, {"cd ../acme", "cd src", "acme"}} {
			p.do(step.enter, step.space)
			p.do("true", step.space)
			before := forks()
			p.do("true", step.space)
			p.do(step.within, step.space)
			e2e.WantText(t, forks(), strings.TrimSpace(before))
		}
	})
}

func TestASpaceCommitsThroughALinkButNotToTheHomesRepository(t *testing.T) {
	inHookedShells(t, "git", func(t *testing.T, w *e2e.World, shell hookedShell) {
		w.Sh(`cd; git init -q; git init -q acme/app; ln -s acme/app link; ln -s app acme/current
			quarters create acme --git-name A --git-email a@acme.example; quarters bind acme acme`)
		w.Write(".quarters/spaces/acme/home/"+fishIsQuick, "")
		p := &typist{Terminal: w.Terminal(200, 50, shell.name)}
		p.await("host")
		for _, from := range []string{"the host", "the space"} {
			p.do("cd "+w.Home+"/link", "acme")
			p.do("git commit --allow-empty -m '"+from+"'", "acme")
			e2e.WantText(t, w.Sh("git -C ~/acme/app log -1 --format='%s %ae'"), from+" a@acme.example")
			p.do("cd ..", "acme")
		}
		p.do("cd "+w.Home+"/link", "acme")
		p.do("cd -", "acme")
		p.do("cd current", "acme")
		p.do(`echo "at:$PWD:"`, "acme")
		e2e.WantMentions(t, p.Screen(), "/acme/current:")

		p.do("git -C "+w.Home+" commit --allow-empty -m wrong", "acme")
		e2e.WantMentions(t, p.Screen(), "this repository is not bound to the space acme")
	})
}
