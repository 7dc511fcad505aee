package lender

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// emptyRepository is where git runs on the host, below the lender's own directory.
const emptyRepository = "empty.git"

// makeFiles reads the host's set-up, and makes the files by which the run finds the lend.
func (l *lender) makeFiles() (ready wire.Ready, err error) {
	if l.self, err = os.Executable(); err != nil {
		return ready, err
	}
	shared, private := string(l.Shared), string(l.Private)
	if err := cmp.Or(
		disk.RemoveTree(shared), disk.MakePrivate(shared), disk.MakePrivate(shared+"/"+wire.BinDir),
		disk.RemoveTree(private), os.MkdirAll(private, 0o700),
		os.Chdir(private), // the store's path may be too long for a socket's address
	); err != nil {
		return ready, err
	}
	l.git, _ = exec.LookPath("git") // a lent command may need none
	if slices.ContainsFunc(l.Lends, settings.Lend.IsGit) {
		if err := l.makeGitFiles(&ready); err != nil {
			return ready, err
		}
	}
	for _, lend := range l.Lends {
		if words := lend.Command(); words != nil {
			if _, err := exec.LookPath(words[0]); err != nil {
				ready.Notices = append(ready.Notices, fmt.Sprintf("%q is lent, but the host has no %s outside the project.", lend, words[0]))
			}
			if err := writeScript(shared+"/"+wire.BinDir+"/"+words[0], l.become(wire.AsCommand, shared, words[0])); err != nil {
				return ready, err
			}
		}
	}
	return ready, l.record()
}

func (l *lender) lends(lend settings.Lend) bool { return slices.Contains(l.Lends, lend) }

// lendsPushes also says whether signatures are lent.
func (l *lender) lendsPushes() bool { return l.lends(settings.LendGit) || l.lends(settings.LendGitAll) }

// record is what status shows.
func (l *lender) record() error {
	lent := wire.Lent{Lends: slices.Compact(slices.Sorted(slices.Values(l.Lends))), Project: l.Project, Remotes: []string{}}
	for _, remote := range l.project.Remotes {
		if address := remote.Address.String(); !slices.Contains(lent.Remotes, address) {
			lent.Remotes = append(lent.Remotes, address)
		}
	}
	data, err := json.Marshal(lent)
	if err != nil {
		return err
	}
	return os.WriteFile(wire.Record, data, 0o600)
}

func (l *lender) findGitCore() error {
	core, err := exec.Command("git", "--exec-path").Output()
	if err != nil {
		return fmt.Errorf("run git: %w", err)
	}
	l.gitCore = strings.TrimSuffix(string(core), "\n")
	return nil
}

func (l *lender) makeGitFiles(ready *wire.Ready) (err error) {
	coreFound := work.Start(l.findGitCore)
	if l.IsWorkTree {
		l.project, err = hostgit.ReadProject(string(l.Project), statefile.Paths(l.Writable), l.Claims)
	}
	if err := cmp.Or(coreFound(), err); err != nil {
		return err
	}
	if l.project.GitDirs == nil {
		ready.Notices = append(ready.Notices, "git has no remote to lend: the working directory is in no project's repository.")
	} else if l.lendsPushes() {
		l.signer = newSigner(l.project.Config)
	}
	if len(l.project.Ignored) > 0 {
		ready.Notices = append(ready.Notices, fmt.Sprintf(
			"The lend ignores the project's own %s, which a run can write. Set that in your global git config, under includeIf.", human.List(l.project.Ignored, 5)))
	}
	tools, err := l.makeGitTools()
	ready.GitTools = statefile.Name(tools)
	return cmp.Or(err, l.configureGit(),
		os.MkdirAll(emptyRepository+"/objects", 0o700), os.Mkdir(emptyRepository+"/refs", 0o700),
		os.WriteFile(emptyRepository+"/HEAD", []byte("ref: refs/heads/main\n"), 0o600))
}

// makeGitTools mirrors git's directory of helpers, with the borrower for HTTP. Remotes then keep
// their URLs. It outlives the launch, as a program that is left behind would have no git without it.
func (l *lender) makeGitTools() (dir string, err error) {
	entries, err := os.ReadDir(l.gitCore)
	if err != nil {
		return "", err
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	dir = string(l.Runtime) + "/git-" + statefile.Digest(l.gitCore+strings.Join(names, "/"))
	if disk.IsDir(dir) {
		return dir, nil
	}
	staged := string(l.Shared) + "/git"
	err = os.Mkdir(staged, 0o700)
	for _, name := range names {
		if original := l.gitCore + "/" + name; name == "git-remote-http" || name == "git-remote-https" {
			err = cmp.Or(err, writeScript(staged+"/"+name, fmt.Sprintf(`exec %s %s %s "$%s" %s "$@"`,
				human.ShellWord(l.inBin(environ.ProgramName)), wire.Word, wire.AsHTTP, wire.DirVar, human.ShellWord(original))))
		} else {
			err = cmp.Or(err, os.Symlink(original, staged+"/"+name))
		}
	}
	if err != nil {
		return "", err
	}
	if err := os.Rename(staged, dir); err != nil && !disk.IsDir(dir) { // another launch may have been first
		return "", err
	}
	return dir, nil
}

func (l *lender) inBin(name string) string {
	return string(l.Runtime) + "/" + assets.BinDir + "/" + name
}

// configureGit writes the settings that outrank all others in the run.
func (l *lender) configureGit() error {
	shared, text := string(l.Shared), ""
	if l.project.Config.Get(hostgit.SSHCommand) != "" || slices.Contains(l.project.Ignored, hostgit.SSHCommand) {
		text = "[core]\nsshCommand = " + gitconfig.Quote(human.ShellWord(l.inBin("ssh"))) + "\n[ssh]\nvariant = ssh\n"
	}
	lists, err := l.copySignerLists()
	if err != nil {
		return err
	}
	text += gitconfig.Text(lists...)
	if l.signer != nil {
		for _, dir := range l.gitDirs() {
			pattern := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", "?").Replace(pathtable.Escape(dir))
			text += fmt.Sprintf("[includeIf \"gitdir:%s\"]\npath = signing\n[includeIf \"gitdir:%[1]s/\"]\npath = signing\n", pattern)
		}
		if err := cmp.Or(
			os.WriteFile(shared+"/signing", []byte(l.signer.settings(shared+"/sign")), 0o600),
			writeScript(shared+"/sign", l.become(wire.AsSigner, shared, l.signer.usualProgram)),
		); err != nil {
			return err
		}
	}
	return os.WriteFile(shared+"/"+wire.GitConfig, []byte(text), 0o600)
}
