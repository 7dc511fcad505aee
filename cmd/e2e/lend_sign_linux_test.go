package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/quarters/platform/proc"
)

func TestTheSignerSignsOnlyTheProjectsCommitsAndTags(t *testing.T) {
	inForges(t, func(t *testing.T, f *forge) {
		got := f.lent("--lend git", `signer=$(git config gpg.ssh.program)
			echo 'pay me' >note; refused $signer -Y sign -n file -f key note; test ! -e note.sig
			git init -q scratch; cd scratch; git commit -q --allow-empty -m unsigned; git log --format='%s %G?'
			refused git -c gpg.ssh.program=$signer commit -S --allow-empty -m signed`)
		wantMentions(t, got, "Refused: only commits and tags are signed", "unsigned N", "Refused: signing is lent for the project alone")
		f.sh(`git clone -q work:other.git lib; git submodule -q add work:other.git lib; test -d lib/.git`)
		wantMentions(t, f.lent("--lend git", `git -C lib commit -q --allow-empty -m inner; git -C lib log -1 --format='%s %G?'`), "inner G")
		wantMentions(t, f.lent("--lend git:read", `git commit -q --allow-empty -m read; git log -1 --format='%s %G?'`), "read N")

		f.sh(`gpg -q --batch --passphrase '' --quick-gen-key 'hostmark <hostmark@example.com>' ed25519; gpgconf --kill all
			git config --global --unset gpg.format; git config --global --unset user.signingKey; git config tag.gpgSign true`)
		t.Cleanup(func() { f.sh(`gpgconf --kill all`) })
		f.lent("--lend git", `git commit -q --allow-empty -m by-gpg; git tag -m two v2`)
		wantMentions(t, f.sh(`git log -1 --format='%s %G?'; git tag -v v2 2>&1; quarters status s`), "by-gpg G", "Good signature", "\tfree\t0\t")
	})
}

func TestSignaturesAreCheckedAgainstListsThatTheLayerHides(t *testing.T) {
	inForges(t, func(t *testing.T, f *forge) {
		f.sh(`mv $WORK/signers ~/.ssh/allowed_signers; git config --global gpg.ssh.allowedSignersFile '~/.ssh/allowed_signers'`)
		wantMentions(t, f.lent("--lend git", `git commit -q --allow-empty -m two; git verify-commit HEAD`), `Good "git" signature for *`)
		f.lent("--lend git:read", `git verify-commit HEAD`)

		f.sh(`git config --global --unset gpg.ssh.allowedSignersFile; git config gpg.ssh.allowedSignersFile ~/.ssh/allowed_signers`)
		f.lent("--lend git", `git verify-commit HEAD`)

		f.sh(`cp ~/.ssh/work.pub ~/.ssh/gone; git config --global gpg.ssh.revocationFile ~/.ssh/gone`)
		f.lent("--lend git", `refused git verify-commit HEAD`)

		// What an earlier run might have left.
		for _, plant := range []string{
			`git config gpg.ssh.allowedSignersFile ~/.ssh/work`,
			`ln -s ~/.ssh/work signers; git config gpg.ssh.allowedSignersFile $PWD/signers`,
			`ln -s ~/.ssh/work $WORK/signers; git config gpg.ssh.allowedSignersFile $WORK/signers`,
			`git config --unset gpg.ssh.allowedSignersFile; git config --global gpg.ssh.allowedSignersFile $PWD/signers`,
		} {
			f.sh(plant)
			wantNone(t, f.lent("--lend git", searchAll), f.secrets()...)
		}
	})
}

func TestAPassphraseIsNeverAskedForOnTheRunsTerminal(t *testing.T) {
	inForges(t, func(t *testing.T, f *forge) {
		onTerminal := func(script string) string {
			term := f.terminal(250, 50, "sh", "-c", `read go; GPG_TTY=$(tty) exec quarters exec s --lend git -- sh -c "$0; echo ended \$?"`, script)
			// As after a login, the terminal is the user's to open.
			must(t, os.Chown(fmt.Sprintf("/proc/%d/fd/0", term.cmd.Process.Pid), int(f.user.Uid), -1))
			term.send("\n")
			term.wait()
			term.expect("Refused")
			return term.output()
		}
		f.sh(`ssh-keygen -qp -N sesame -f ~/.ssh/work`)
		got := onTerminal("git fetch ssh; git commit --allow-empty -m two")
		wantMentions(t, got, "If the key has a passphrase, run ssh-add there; if", "could not sign", "ended 128")
		wantNone(t, got, "Enter passphrase")

		socket := strings.TrimSpace(f.sh(`echo $WORK/agent`))
		agent := f.command("ssh-agent", "-D", "-a", socket)
		must(t, agent.Start())
		t.Cleanup(func() { _ = agent.Process.Kill(); _ = agent.Wait() })
		eventually(t, "the agent", func() bool { return proc.Listening(socket) })
		f.sh(`printf '#!/bin/sh\necho sesame\n' >$WORK/askpass; chmod +x $WORK/askpass; export SSH_ASKPASS=$WORK/askpass SSH_ASKPASS_REQUIRE=force
			quarters exec s --lend git:all -- sh -ec 'git commit -q --allow-empty -m askpass; git push -q ssh trunk'
			SSH_AUTH_SOCK=$WORK/agent ssh-add -q ~/.ssh/work; git config --global user.signingKey "key::$(cat ~/.ssh/work.pub)"`)
		f.env = append(f.env, "SSH_AUTH_SOCK="+socket)
		f.lent("--lend git:all", `git commit -q --allow-empty -m agent; git push -q ssh trunk; refused env SSH_AUTH_SOCK=$WORK/agent ssh-add -L`)
		wantMentions(t, f.sh(`git -C $WORK/ssh.git log --format='%s %G?'`), "agent G\naskpass G\n")

		f.sh(`gpg -q --batch --pinentry-mode loopback --passphrase sesame --quick-gen-key locked@example.com ed25519; gpgconf --kill all
			git config gpg.format openpgp; git config user.signingKey locked@example.com`)
		t.Cleanup(func() { f.sh(`gpgconf --kill all`) })
		got = onTerminal("git commit --allow-empty -m locked")
		beforeEnd, _, _ := strings.Cut(got, "ended 128")
		wantMentions(t, beforeEnd, "unlock it there first")
		wantNone(t, got, "Passphrase", "\x1b[?1049h")
	}, "overlay")
}

func TestATrialSignsAndPushesItsCopyOfTheProject(t *testing.T) {
	inForges(t, func(t *testing.T, f *forge) {
		for _, backend := range backends() {
			f.sh(`quarters try --backend ` + backend + ` --lend git -- sh -ec 'git commit -q --allow-empty -m tried; git push -q ssh HEAD:refs/heads/` + backend + `'`)
			wantMentions(t, f.sh(`git -C $WORK/ssh.git log -1 --format='%s %G?' `+backend+`; git log -1 --format=%s`), "tried G\none\n")
		}
	}, "overlay")
}
