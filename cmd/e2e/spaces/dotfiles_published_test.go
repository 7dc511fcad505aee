package spaces

import (
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestACopyOfAPublicFrameworkEqualsItButForTheUsersOwnSecrets(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "git")
	w := e2e.NewWorld(t)
	const example = "export DEMO_TOKEN=q7Zk2Lw9Xp4Rt8Vb3Nc6Hd1Jf5\n"
	for dir, origin := range map[string]string{".oh-my-zsh": "ohmyzsh/ohmyzsh", ".mine": "me/ohmyzsh"} {
		w.Write(dir+"/plugins/demo/README.md", example)
		w.Write(dir+"/plugins/demo/demo.plugin.zsh", "echo 'Set DEMO_SECRET=\"ab1cde234fgh\"'\n")
		w.Write(dir+"/plugins/demo/sample.md", "-----BEGIN RSA PRIVATE KEY-----\nMIIEowIBAAKCAQEAq7Zk2Lw9Xp4Rt8Vb3Nc6Hd1Jf5Ys0Ue2Ai4Og6Km8Bn1Cx3Dz\n-----END RSA PRIVATE KEY-----\n")
		w.Write(dir+"/lib/edited.zsh", "alias l=ls\n")
		w.Sh(`cd ~/` + dir + `; git init -q; git add .; git -c user.name=A -c user.email=a@example.net commit -qm First
			git remote add origin https://github.com/` + origin + `.git; git update-ref refs/remotes/origin/master HEAD
			echo export A_TOKEN=OWN-1 >> lib/edited.zsh; echo export B_TOKEN=OWN-2 > lib/committed.zsh
			git add .; git -c user.name=A -c user.email=a@example.net commit -qm Mine; echo export C_TOKEN=OWN-3 > lib/new.zsh`)
	}
	w.OK("create", "work", "--dotfiles", "~/.oh-my-zsh", "--dotfiles", "~/.mine")
	const copied = "~/.quarters/spaces/work/home"
	e2e.WantText(t, w.Sh("diff -r ~/.oh-my-zsh/plugins "+copied+"/.oh-my-zsh/plugins"), "")
	own := w.Sh("cat " + copied + "/.oh-my-zsh/lib/*; grep -r . " + copied + "/.mine")
	e2e.WantMentions(t, own, "A_TOKEN=", "B_TOKEN=", "C_TOKEN=", "DEMO_SECRET=")
	e2e.WantNone(t, own, "OWN-")
	e2e.WantNone(t, own, "q7Zk2")
	e2e.WantNone(t, own, "ab1cde")
}
