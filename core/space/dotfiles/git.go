package dotfiles

import (
	"bytes"
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/identity"
)

// Git reads this file before ~/.gitconfig, which stays the space's own and has the last word.
const gitPreferences = ".config/git/config"

// Only what is known to be a matter of taste is taken: any other section may hold an account.
var (
	preferenceSections = []string{
		"absorb", "add", "advice", "alias", "am", "apply", "blame", "branch", "checkout", "clean", "color", "column", "commit", "core",
		"delta", "diff", "diff-so-fancy", "difftool", "feature", "fetch", "filter", "gc", "grep", "gui", "help", "i18n", "index", "init",
		"interactive", "log", "merge", "mergetool", "notes", "pack", "pager", "pretty", "protocol", "pull", "push", "rebase", "rerere",
		"revert", "safe", "sequence", "stash", "status", "submodule", "tag", "transfer", "versionsort", "worktree",
	}
	// These log in, or name files that the space would lack.
	notPreferences = []string{"core.sshcommand", "core.askpass", "core.gitproxy", "core.hookspath", "init.templatedir"}
	namesAFile     = []string{"core.excludesfile", "core.attributesfile", "commit.template"}
)

func saysWhoYouAre(config []byte) bool {
	for s := range gitconfig.Settings(config) {
		if identity.SaysWhoYouAre(s) {
			return true
		}
	}
	return false
}

// addGitPreferences gathers the aliases and preferences of the host's git in one file.
func (c *collection) addGitPreferences() error {
	if !c.hasGit {
		return nil
	}
	var kept []gitconfig.Setting
	config, tried := gitconfig.Read(c.RealHome, c.path(gitPreferences), c.path(".gitconfig"))
	for _, path := range tried {
		_, _ = c.watch.stat(c.Relative(path))
	}
	for _, s := range config {
		if !slices.Contains(preferenceSections, s.Section) || slices.Contains(notPreferences, s.Name()) || identity.IsAuthorOrSigning(s) {
			continue
		}
		if name := c.Relative(settings.ExpandHome(s.Value, c.RealHome)); slices.Contains(namesAFile, s.Name()) && filepath.IsLocal(name) && name != "." {
			if err := c.add(name, nil); err != nil {
				return err
			}
			// A template with a sign-off would put the host's address in every message.
			f, taken := c.files[name]
			email := config.Get("user.email")
			signsOff := s.Section == "commit" && email != "" && bytes.Contains(f.data, []byte(email))
			if !taken || signsOff {
				delete(c.files, name)
				continue
			}
			s.Value = "~/" + name
		}
		kept = append(kept, s)
	}
	const heading = "# The preferences of your own git, kept in step by Quarters. This space's settings go in ~/.gitconfig.\n"
	c.files[gitPreferences] = file{[]byte(heading + gitconfig.Text(kept...)), 0o600}
	return nil
}
