package layers

import (
	"regexp"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// upstream makes the repository that the installers fetch.
const upstream = `git init -q upstream; cd upstream; mkdir -p cache log custom/plugins templates
	touch cache/.gitkeep log/.gitkeep custom/plugins/example.zsh; printf 'cache/*\n!.gitkeep\n' >.gitignore
	echo 'tool() { echo tool; }' >tool.sh; printf '#!/bin/sh\necho exec\n' >tool-exec; chmod +x tool-exec
	printf 'export ZSH="$HOME/.oh-my-zsh"\nplugins=(git)\nsource $ZSH/tool.sh\n' >templates/zshrc
	git add -A; git -c user.name=a -c user.email=a@example.com commit -qm first`

var installers = map[string]string{
	"nvm": `git clone -q "file://$0" ~/.nvm; mkdir -p ~/.nvm/.cache/bin; echo archive >~/.nvm/.cache/bin/node.tar
		printf '\nexport NVM_DIR="$HOME/.nvm"\n[ -s "$NVM_DIR/tool.sh" ] && . "$NVM_DIR/tool.sh"\n' >>~/.zshrc`,
	"oh-my-zsh": `umask g-w,o-w; git init -q ~/.oh-my-zsh; cd ~/.oh-my-zsh; git fetch -q --depth=1 "file://$0"; git checkout -q FETCH_HEAD
		mv ~/.zshrc.pre-oh-my-zsh ~/.zshrc.pre-oh-my-zsh-2026-01-01; mv ~/.zshrc ~/.zshrc.pre-oh-my-zsh
		sed 's/git/git z/' templates/zshrc >~/.zshrc-omztemp; mv -f ~/.zshrc-omztemp ~/.zshrc
		echo "$SHELL" >~/.shell.pre-oh-my-zsh; mkdir cache/completions; echo 1 >cache/.zsh-update`,
	"unpacked": `mkdir -p ~/.cache/tool/1 ~/.cache/downloads ~/.local/bin; git -C "$0" archive HEAD | tee ~/.cache/downloads/tool.tar | tar -x -C ~/.cache/tool/1
		ln -s ../../.cache/tool/1/tool-exec ~/.local/bin/tool; echo 'PATH=~/.local/bin:$PATH' >>~/.profile`,
}

// A repository's index and logs hold inode numbers and times.
var variesByRun = regexp.MustCompile(`/\.git/(index|logs/.*)$`)

func steadyTree(w *e2e.World) e2e.HomeTree {
	tree := realTree(w)
	for name := range tree {
		if variesByRun.MatchString(name) {
			tree[name] = "there"
		}
	}
	return tree
}

func TestInstallersApplyToWhatRunningThemGives(t *testing.T) {
	e2e.Need(t, "git")
	t.Parallel()
	source := e2e.NewWorld(t)
	source.Sh(upstream)
	const plain = `cd; printf 'alias g=git\nexport GITHUB_TOKEN=hunter2hunter2\n' >.zshrc; chmod 600 .zshrc
		echo 'export OLD_TOKEN=hunter1hunter1' >.zshrc.pre-oh-my-zsh; echo 'umask 022' >.profile`
	homes := map[string]string{"plain": plain, "stowed": plain + `; mkdir dotfiles; mv .zshrc dotfiles/zshrc; ln -s dotfiles/zshrc .zshrc`}
	for installer, script := range installers {
		for home, setUp := range homes {
			for _, backend := range e2e.Backends() {
				t.Run(installer+"/"+home+"/"+backend, func(t *testing.T) {
					t.Parallel()
					direct, w := e2e.NewWorld(t), e2e.NewWorld(t)
					direct.Sh(setUp)
					w.Sh(setUp)
					before, install := realTree(w), []string{"-ec", script, source.Dir + "/upstream"}
					if got := direct.Finish(direct.Command("sh", install...)); got.Code != 0 {
						t.Fatal(got.Stderr)
					}
					w.OK(append([]string{"try", "--backend", backend, "--", "sh"}, install...)...)
					e2e.SameTree(t, "the real home after the trial", before, realTree(w))
					trial, _, _ := strings.Cut(w.OK("list"), "\t")
					w.OK("home", trial, "apply", "--all")
					e2e.SameTree(t, "the real home after apply", steadyTree(direct), steadyTree(w))
					w.OK("home", trial, "undo")
					e2e.SameTree(t, "the real home after undo", before, realTree(w))
				})
			}
		}
	}
}
