package binding

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/identity"
	"example.com/quarters/core/text/human"
)

// The host's git does not include a space's own config: a ~ in it would mean the host's home, and so the host's keys.
// It includes a translation, in which values are copied and each command runs in the space, by way of the launcher.

const (
	launcherName = "launch"
	signerPrefix = "sign-"
)

// launcher is a script that runs a command in a space. Editors pass their prompts for a passphrase by the variables that it keeps.
func launcher(program, root string) string {
	return "#!/bin/sh\n# Quarters: runs a command for the host's git, in the space that the first argument names.\n" +
		"program=" + human.ShellWord(program) + "\n" +
		`[ -x "$program" ] || program=quarters` + "\n" +
		`exec "$program" exec --root ` + human.ShellWord(root) +
		` --anywhere --inherit 'GIT_PROTOCOL*' --inherit 'SSH_ASKPASS*' --inherit 'VSCODE_GIT_*' "$@"` + "\n"
}

// translation turns one space's git settings into a config for the host's git.
type translation struct {
	identity.Git
	space, home string
	dir         string // of the derived files
	hostEnv     hostenv.Env
}

func (t Table) translate(name string) translation {
	home := t.store.At(name).Home()
	return translation{Git: identity.GitIn(home), space: name, home: home, dir: Dir(t.store), hostEnv: t.store.Host.Env}
}

// AuthorOf is who the host's git commits as in a clean space's directories.
func (t Table) AuthorOf(name string) identity.Author { return t.translate(name).Author() }

func identityName(space string) string { return gitconfig.IdentityPrefix + space + ".gitconfig" }

// addIdentity adds the files by which the host's git acts as a space, and returns the name of the config.
func (f files) addIdentity(tr translation) string {
	f[identityName(tr.space)] = tr.config()
	f[signerPrefix+tr.space] = tr.signer()
	return identityName(tr.space)
}

// config sets every key, if only to nothing, so that none of the user's own values shows through.
func (tr translation) config() string {
	return gitconfig.Text(slices.Concat(tr.author(), tr.signing(), tr.connections(), tr.withoutPersonalLogins())...)
}

func (tr translation) valueOr(name, fallback string) gitconfig.Setting {
	return gitconfig.Set(name, cmp.Or(tr.Get(name), fallback))
}

func (tr translation) author() (all []gitconfig.Setting) {
	for _, name := range []string{"user.name", "user.email", "author.name", "author.email", "committer.name", "committer.email"} {
		all = append(all, tr.valueOr(name, ""))
	}
	if missing := tr.Author().Missing(); missing != "" {
		return append(all, refuseCommits("this repository belongs to the space "+tr.space+", which has no author. "+
			"Give it one with: quarters exec "+tr.space+" git config --global "+missing+" ...")...)
	}
	return all
}

func (tr translation) signing() (all []gitconfig.Setting) {
	for _, name := range []string{"commit.gpgsign", "tag.gpgsign", "tag.forcesignannotated", "push.gpgsign"} {
		all = append(all, tr.valueOr(name, "false"))
	}
	format := tr.SigningFormat()
	all = append(all,
		gitconfig.Set("user.signingkey", tr.path(tr.SigningKey())),
		gitconfig.Set("gpg.format", format),
		gitconfig.Set("gpg."+format+".program", tr.dir+"/"+signerPrefix+tr.space),
	)
	if signers := tr.Get("gpg.ssh.allowedsignersfile"); signers != "" {
		all = append(all, gitconfig.Set("gpg.ssh.allowedsignersfile", tr.path(signers)))
	}
	return all
}

func (tr translation) path(value string) string {
	if !strings.HasPrefix(value, "~/") {
		return value
	}
	return settings.ExpandHome(value, tr.home)
}

func (tr translation) connections() []gitconfig.Setting {
	all := []gitconfig.Setting{
		gitconfig.Set("core.sshcommand", tr.inSpace(cmp.Or(tr.Get("core.sshcommand"), "ssh"))),
		tr.valueOr("ssh.variant", "ssh"),
		gitconfig.Set("credential.helper", ""), // an empty one clears all before it
	}
	for _, s := range tr.Config {
		if s.Section == "credential" && s.Key == "helper" && s.Value != "" {
			s.Value = "!" + tr.inSpace(helperCommand(s.Value))
		}
		if s.Section == "credential" || s.Section == "url" {
			all = append(all, s)
		}
	}
	return all
}

// helperCommand reads a credential helper as git does.
func helperCommand(helper string) string {
	if command, isCommand := strings.CutPrefix(helper, "!"); isCommand || filepath.IsAbs(helper) {
		return command
	}
	return "git credential-" + helper
}

// inSpace wraps a shell command to which git will add arguments.
func (tr translation) inSpace(command string) string {
	return human.CommandLine([]string{"sh", tr.dir + "/" + launcherName, tr.space, "--", "sh", "-c", command + ` "$@"`, "sh"})
}

// signer is a script, since git takes no arguments in the name of a signing program. It asks the space for that program each time.
func (tr translation) signer() string {
	// A home view shows the space's home at another path than git was told.
	const inView = `for word; do shift; case $word in "$QUARTERS_SPACE_ROOT"/home/*) word=$HOME/${word#"$QUARTERS_SPACE_ROOT"/home/} ;; esac; set -- "$@" "$word"; done; `
	program := `git config gpg.openpgp.program || git config gpg.program || echo gpg`
	switch tr.SigningFormat() {
	case "ssh":
		program = `git config gpg.ssh.program || echo ssh-keygen`
	case "x509":
		program = `git config gpg.x509.program || echo gpgsm`
	}
	// Git passes what is to be signed in a temporary file, and expects the signature beside it.
	return "#!/bin/sh\n# Quarters: signs for the host's git, in a space.\n" +
		"exec " + human.CommandLine([]string{"sh", tr.dir + "/" + launcherName, tr.space}) + ` --share "${TMPDIR:-/tmp}" -- sh -c ` +
		human.ShellWord(inView+`exec "$(`+program+`)" "$@"`) + ` sh "$@"` + "\n"
}
