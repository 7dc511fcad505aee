package replica

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/platform/disk"
)

// HostRemote is the remote by which a fork fetches from the real repository. Each launch has git read HostURL as the way there.
const (
	HostRemote = "host"
	HostURL    = "/quarters-host-repository"
)

// setUp makes a copied repository stand alone, and puts it on record. It asks git only about the real one.
func (m *making) setUp(ctx context.Context, top, gitDir, realGitDir string) error {
	git := gitdir.Git{Host: m.Host, Top: filepath.Join(m.project, top)}
	ignored, err := git.AllIgnored(ctx)
	if err != nil && top == "." {
		return fault.New(fault.System, "git cannot read the repository of %s: %w", m.project, err).WithHint("check that git status works there")
	} else if err != nil {
		return nil // it is copied, and its files count as those of the repository around it
	}
	inCopy, _ := disk.Below(gitDir, m.copy)
	repository := state.Repository{
		Path: statefile.Name(top), GitDir: statefile.Name(inCopy), Real: statefile.Name(realGitDir),
		Start: git.Head(ctx), Name: git.Setting(ctx, "user.name"), Email: git.Setting(ctx, "user.email"),
	}
	m.record.Repositories = append(m.record.Repositories, repository)
	for _, path := range ignored {
		m.record.Ignored = append(m.record.Ignored, statefile.Name(tree.Join(top, path)))
	}
	own := ownSettings(repository)
	if top == "." {
		own = append(own, partialSettings(realGitDir)...)
	}
	isReplaced := func(s gitconfig.Setting) bool {
		isHostRemote := top == "." && s.Section == "remote" && s.Subsection == HostRemote
		return isHostRemote || slices.ContainsFunc(own, func(other gitconfig.Setting) bool { return other.Name() == s.Name() }) ||
			s.Name() == "core.worktree" || s.Name() == "core.bare"
	}
	if err := cmp.Or(rewriteConfig(gitDir+"/config", isReplaced, own), anchorAlternates(gitDir, realGitDir)); err != nil {
		return err
	}
	if disk.Exists(gitDir + "/config.worktree") {
		return rewriteConfig(gitDir+"/config.worktree", isReplaced, nil)
	}
	return nil
}

// ownSettings are those that the copy of a repository needs. They name the author, as the user's may depend on where the repository is.
func ownSettings(r state.Repository) []gitconfig.Setting {
	own := []gitconfig.Setting{gitconfig.Set("core.bare", "false")}
	if string(r.GitDir) != tree.Join(string(r.Path), ".git") {
		way, _ := filepath.Rel(string(r.GitDir), string(r.Path)) // both are below the copy
		own = append(own, gitconfig.Set("core.worktree", way))
	}
	if r.Name != "" {
		own = append(own, gitconfig.Set("user.name", r.Name))
	}
	if r.Email != "" {
		own = append(own, gitconfig.Set("user.email", r.Email))
	}
	if r.Path != "." {
		return own
	}
	return append(own,
		gitconfig.Set("fetch.recurseSubmodules", "false"), // the user's commits may name submodule commits that no server has
		gitconfig.Set("remote."+HostRemote+".url", HostURL),
		gitconfig.Set("remote."+HostRemote+".pushurl", "/nothing-can-be-pushed-to-the-host"),
		gitconfig.Set("remote."+HostRemote+".fetch", "+refs/heads/*:refs/remotes/"+HostRemote+"/*"))
}

// partialSettings let the copy of a partial clone fetch from the real one, which cannot send the files that it has never had.
func partialSettings(realGitDir string) []gitconfig.Setting {
	config, _ := disk.Read(realGitDir+"/config", gitconfig.MaxBytes) // without it, the clone is whole
	for s := range gitconfig.Settings(config) {
		if s.Section == "remote" && strings.HasSuffix(s.Name(), ".partialclonefilter") {
			return []gitconfig.Setting{
				gitconfig.Set("remote."+HostRemote+".promisor", "true"),
				gitconfig.Set("remote."+HostRemote+".partialCloneFilter", s.Value),
				gitconfig.Set("remote."+HostRemote+".uploadpack", "git -c uploadpack.allowFilter=true upload-pack"),
			}
		}
	}
	return nil
}

// rewriteConfig replaces the file, since the copy of one that is a link may still lead to the user's.
func rewriteConfig(path string, unwanted func(gitconfig.Setting) bool, added []gitconfig.Setting) error {
	text, err := disk.Read(path, gitconfig.MaxBytes)
	if err != nil && !disk.Missing(err) {
		return err
	}
	text = gitconfig.Without(text, unwanted)
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	return replaceFile(path, append(text, gitconfig.Text(added...)...))
}

// anchorAlternates spells out the relative paths of the repositories from which the real one borrows objects.
func anchorAlternates(gitDir, realGitDir string) error {
	path := gitDir + "/objects/info/alternates"
	text, err := disk.Read(path, gitconfig.MaxBytes)
	if resolved, _ := disk.Resolve(path); err != nil || resolved != path {
		return nil // most repositories borrow none
	}
	var anchored []byte
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, ".") {
			line = realGitDir + "/objects/" + line
		}
		anchored = append(anchored, line...)
	}
	return replaceFile(path, anchored)
}

func replaceFile(path string, text []byte) error {
	if err := disk.RemoveTree(path); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}
