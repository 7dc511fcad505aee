package spaces

import (
	"fmt"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestTwoSpacesPushWithTheirOwnIdentities(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "git", "gpg")
	w := e2e.MarkedAccount(t, true)
	port := e2e.StartSSHD(t, w)
	fingerprint := func(key string) string { return strings.Fields(w.Sh("ssh-keygen -lf " + key))[1] }
	const hostFiles = `cksum ~/.ssh/* ~/.gitconfig ~/.gnupg/*`
	before := w.Sh(hostFiles)
	w.Sh(`git init -q --bare -b main repo.git`)
	keys := map[string]string{}
	for _, name := range []string{"work", "personal"} {
		w.OK("create", name)
		w.In(name, fmt.Sprintf(`n=$QUARTERS_SPACE
			ssh-keygen -qt ed25519 -N ''
			printf 'Host forge jump\n HostName 127.0.0.1\n Port %d\n StrictHostKeyChecking accept-new\n' >>~/.ssh/config
			gpg -q --batch --passphrase '' --quick-gen-key "$n <$n@example.com>" ed25519
			git config --global user.name $n; git config --global user.email $n@example.com
			git config --global commit.gpgsign true
			# The host's key would be accepted, so a refusal shows that it is not used.
			if ssh forge true; then exit 1; fi
			cat ~/.ssh/id_ed25519.pub >>authorized
			git clone -q forge:$PWD/repo.git $n; cd $n
			git commit -q --allow-empty -m $n; git push -q origin HEAD:main`, port))
		keys[name] = fingerprint("~/.quarters/spaces/" + name + "/home/.ssh/id_ed25519")
		log := w.Sh(`cat sshd.log`)
		if last := log[strings.LastIndex(log, "Accepted publickey"):]; !strings.Contains(strings.SplitN(last, "\n", 2)[0], keys[name]) {
			t.Errorf("%s did not push with its own key:\n%s", name, last)
		}
	}
	// Each can verify its own signature, and lacks the key of the other's.
	const signatures = `git -C repo.git log --format='%an %G?' main`
	e2e.WantMentions(t, w.In("work", signatures), "personal E\nwork G\n")
	e2e.WantMentions(t, w.In("personal", signatures), "personal G\nwork E\n")

	w.In("work", `echo data >file; scp file forge:$PWD/by-scp; echo "put file $PWD/by-sftp" | sftp -b - forge
		cmp file by-scp; cmp file by-sftp
		ssh -J jump forge true; bash -lc 'ssh forge true'; env -i HOME="$HOME" PATH="$PATH" ssh forge true
		grep -v Jump ~/.ssh/config >other; ssh -F other -J jump forge true
		printf 'ControlMaster auto\nControlPath ~/.ssh/sockets/%%C\nControlPersist 60\n' >>other
		ssh -F other forge true; ssh -F other -O exit forge
		ssh-keygen -F "$(ssh -G forge | awk '$1 == "port" { print "[127.0.0.1]:" $2 }')"
		ssh-add; mkdir away; mv ~/.ssh/id_* away; ssh forge true
		ssh-add -D; if ssh forge true || ssh -i missing forge true || ssh -J jump -i away/id_ed25519 forge true; then exit 1; fi`)
	w.OK("create", "agent", "--layer")
	for _, backend := range []string{"links", "overlay"} {
		got := w.Run("exec", "agent", "--backend", backend, "ssh", "-p", fmt.Sprint(port), "-o", "StrictHostKeyChecking=no", "-o", "UserKnownHostsFile=/dev/null", "127.0.0.1", "true")
		e2e.WantMentions(t, got.Stderr, "Permission denied (publickey)")
	}

	log := w.Sh(`cat sshd.log`)
	hostKey := strings.Fields(w.Read(".ssh/id_ed25519.pub"))[1]
	if strings.Contains(log, hostKey) || strings.Contains(log, fingerprint("~/.ssh/id_ed25519")) {
		t.Errorf("the host's key was offered:\n%s", log)
	}
	if after := w.Sh(hostFiles); after != before {
		t.Errorf("the host's files changed from:\n%s\nto:\n%s", before, after)
	}
}
