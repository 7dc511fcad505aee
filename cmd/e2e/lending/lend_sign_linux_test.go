package lending

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
	"example.com/quarters/platform/proc"
)

func TestTheSignerSignsOnlyTheProjectsCommitsAndTags(t *testing.T) {
	e2e.InForges(t, func(t *testing.T, f *e2e.Forge) {
		got := f.Lent("--lend git", `signer=$(git config gpg.ssh.program)
			echo 'pay me' >note; refused $signer -Y sign -n file -f key note; test ! -e note.sig
			git init -q scratch; cd scratch; git commit -q --allow-empty -m unsigned; git log --format='%s %G?'
			refused git -c gpg.ssh.program=$signer commit -S --allow-empty -m signed`)
		e2e.WantMentions(t, got, "Refused: only commits and tags are signed", "unsigned N", "Refused: signing is lent for the project alone")
		f.Sh(`git clone -q work:other.git lib; git submodule -q add work:other.git lib; test -d lib/.git`)
		e2e.WantMentions(t, f.Lent("--lend git", `git -C lib commit -q --allow-empty -m inner; git -C lib log -1 --format='%s %G?'`), "inner G")
		e2e.WantMentions(t, f.Lent("--lend git:read", `git commit -q --allow-empty -m read; git log -1 --format='%s %G?'`), "read N")

		f.Sh(`gpg -q --batch --passphrase '' --quick-gen-key 'hostmark <hostmark@example.com>' ed25519; gpgconf --kill all
			git config --global --unset gpg.format; git config --global --unset user.signingKey; git config tag.gpgSign true`)
		t.Cleanup(func() { f.Sh(`gpgconf --kill all`) })
		f.Lent("--lend git", `git commit -q --allow-empty -m by-gpg; git tag -m two v2`)
		e2e.WantMentions(t, f.Sh(`git log -1 --format='%s %G?'; git tag -v v2 2>&1; quarters status s`), "by-gpg G", "Good signature", "\tfree\t0\t")
	})
}

func TestSignaturesAreCheckedAgainstListsThatTheLayerHides(t *testing.T) {
	e2e.InForges(t, func(t *testing.T, f *e2e.Forge) {
		f.Sh(`mv $WORK/signers ~/.ssh/allowed_signers; git config --global gpg.ssh.allowedSignersFile '~/.ssh/allowed_signers'`)
		e2e.WantMentions(t, f.Lent("--lend git", `git commit -q --allow-empty -m two; git verify-commit HEAD`), `Good "git" signature for *`)
		f.Lent("--lend git:read", `git verify-commit HEAD`)

		f.Sh(`git config --global --unset gpg.ssh.allowedSignersFile; git config gpg.ssh.allowedSignersFile ~/.ssh/allowed_signers`)
		f.Lent("--lend git", `git verify-commit HEAD`)

		f.Sh(`cp ~/.ssh/work.pub ~/.ssh/gone; git config --global gpg.ssh.revocationFile ~/.ssh/gone`)
		f.Lent("--lend git", `refused git verify-commit HEAD`)

		// What an earlier run might have left.
		for _, plant := range []string{
			`git config gpg.ssh.allowedSignersFile ~/.ssh/work`,
			`ln -s ~/.ssh/work signers; git config gpg.ssh.allowedSignersFile $PWD/signers`,
			`ln -s ~/.ssh/work $WORK/signers; git config gpg.ssh.allowedSignersFile $WORK/signers`,
			`git config --unset gpg.ssh.allowedSignersFile; git config --global gpg.ssh.allowedSignersFile $PWD/signers`,
		} {
			f.Sh(plant)
			e2e.WantNone(t, f.Lent("--lend git", e2e.SearchAll), f.Secrets()...)
		}
	})
}

func TestAPassphraseIsNeverAskedForOnTheRunsTerminal(t *testing.T) {
	e2e.InForges(t, func(t *testing.T, f *e2e.Forge) {
		onTerminal := func(script string) string {
			term := f.Terminal(250, 50, "sh", "-c", `read go; GPG_TTY=$(tty) exec quarters exec s --lend git -- sh -c "$0; echo ended \$?"`, script)
			// As after a login, the terminal is the user's to open.
			e2e.Must(t, os.Chown(fmt.Sprintf("/proc/%d/fd/0", term.Cmd.Process.Pid), int(f.User.Uid), -1))
			term.Send("\n")
			term.Wait()
			term.Expect("Refused")
			return term.Output()
		}
		f.Sh(`ssh-keygen -qp -N sesame -f ~/.ssh/work`)
		got := onTerminal("git fetch ssh; git commit --allow-empty -m two")
		e2e.WantMentions(t, got, "If the key has a passphrase, run ssh-add there; if", "could not sign", "ended 128")
		e2e.WantNone(t, got, "Enter passphrase")

		socket := strings.TrimSpace(f.Sh(`echo $WORK/agent`))
		agent := f.Command("ssh-agent", "-D", "-a", socket)
		e2e.Must(t, agent.Start())
		t.Cleanup(func() { _ = agent.Process.Kill(); _ = agent.Wait() })
		e2e.Eventually(t, "the agent", func() bool { return proc.Listening(socket) })
		f.Sh(`printf '#!/bin/sh\necho sesame\n' >$WORK/askpass; chmod +x $WORK/askpass; export SSH_ASKPASS=$WORK/askpass SSH_ASKPASS_REQUIRE=force
			quarters exec s --lend git:all -- sh -ec 'git commit -q --allow-empty -m askpass; git push -q ssh trunk'
			SSH_AUTH_SOCK=$WORK/agent ssh-add -q ~/.ssh/work; git config --global user.signingKey "key::$(cat ~/.ssh/work.pub)"`)
		f.Env = append(f.Env, "SSH_AUTH_SOCK="+socket)
		f.Lent("--lend git:all", `git commit -q --allow-empty -m agent; git push -q ssh trunk; refused env SSH_AUTH_SOCK=$WORK/agent ssh-add -L`)
		e2e.WantMentions(t, f.Sh(`git -C $WORK/ssh.git log --format='%s %G?'`), "agent G\naskpass G\n")

		f.Sh(`gpg -q --batch --pinentry-mode loopback --passphrase sesame --quick-gen-key locked@example.com ed25519; gpgconf --kill all
			git config gpg.format openpgp; git config user.signingKey locked@example.com`)
		t.Cleanup(func() { f.Sh(`gpgconf --kill all`) })
		got = onTerminal("git commit --allow-empty -m locked")
		beforeEnd, _, _ := strings.Cut(got, "ended 128")
		e2e.WantMentions(t, beforeEnd, "unlock it there first")
		e2e.WantNone(t, got, "Passphrase", "\x1b[?1049h")
	}, "overlay")
}

func TestATrialSignsAndPushesItsCopyOfTheProject(t *testing.T) {
	e2e.InForges(t, func(t *testing.T, f *e2e.Forge) {
		for _, backend := range e2e.Backends() {
			f.Sh(`quarters try --backend ` + backend + ` --lend git -- sh -ec 'git commit -q --allow-empty -m tried; git push -q ssh HEAD:refs/heads/` + backend + `'`)
			e2e.WantMentions(t, f.Sh(`git -C $WORK/ssh.git log -1 --format='%s %G?' `+backend+`; git log -1 --format=%s`), "tried G\none\n")
		}
	}, "overlay")
}
