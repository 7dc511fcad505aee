package passthrough_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/space/spacetest"
)

// survey makes a home with projects, credentials and start-up files in many arrangements.
func survey(t *testing.T) (spacetest.Account, *inventory.Survey) {
	t.Helper()
	a := spacetest.New(t, spacetest.Files{
		".git/HEAD": "", "notes/today/": "", "bin/tool": "", "private/letters/": "", ".config/app/": "", "shortcut": "-> code/app",
		".ssh": "-> backup/ssh", "backup/ssh/id": "", "backup/photos/": "", ".aws": "-> ../outside/aws",
		".zshrc": "-> dotfiles/zshrc", "dotfiles/zshrc": "", ".npmrc": "-> npm/rc", "npm/rc": "",
		"code/app/.git/HEAD": "", "code/app/.git/objects/": "", "code/app/src/": "",
		"code/app/.git/worktrees/fix/commondir": "../..", "code/app/.git/worktrees/fix/gitdir": "../../../../fix/.git",
		"code/fix/.git": "gitdir: ../app/.git/worktrees/fix", "code/stranger/.git": "gitdir: ../app/.git",
		".bare/HEAD": "", ".bare/objects/": "", ".bare/config": "[core]\nworktree = ../code/odd", "code/odd/.git": "gitdir: ../../.bare",
	})
	spacetest.Write(t, a.Outside, spacetest.Files{"aws/sso/": "", "project/": ""})
	home, err := inventory.Take(inventory.Options{
		Home: a.Home, RealHome: a.Home, Store: a.Store.Root, Settings: settings.Settings{Hide: []string{"private"}},
	})
	spacetest.Must(t, err)
	return a, home
}

func TestWhatPassesThroughForAWorkingDirectory(t *testing.T) {
	a, home := survey(t)
	for dir, c := range map[string]struct {
		passes   []string
		obstacle string
	}{
		"code/app/src":       {passes: []string{"code/app"}},
		"code/fix":           {passes: []string{"code/fix", "code/app/.git"}},
		"notes/today":        {passes: []string{"notes/today"}}, // though the home is a repository
		"backup/photos":      {passes: []string{"backup/photos"}},
		"../outside/project": {passes: []string{"../outside/project"}},

		"code/stranger": {[]string{"code/stranger"}, "~/code/app/.git does not pass through: it does not name this work tree"},
		"code/odd":      {[]string{"code/odd"}, "~/.bare does not pass through: it is among the home's dotfiles"},

		".":                  {obstacle: "it is the home, or above it"},
		"..":                 {obstacle: "it is the home, or above it"},
		".config/app":        {obstacle: "it is among the home's dotfiles"},
		"private/letters":    {obstacle: "it is hidden"},
		"backup/ssh":         {obstacle: "it is hidden"},
		"backup":             {obstacle: "which is hidden"},
		"bin":                {obstacle: "it holds start-up files"},
		"dotfiles":           {obstacle: "it holds ~/.zshrc, which runs at every start"},
		"npm":                {obstacle: "it holds ~/.npmrc, which may hold secrets"},
		"../outside":         {obstacle: "/outside/aws, which is hidden"},
		"../outside/aws/sso": {obstacle: "/outside/aws, which is hidden"},
	} {
		var want []settings.Share
		for _, path := range c.passes {
			want = append(want, settings.Share{Path: filepath.Join(a.Home, path)})
		}
		got, obstacle := passthrough.Project(filepath.Join(a.Home, dir), home)
		if !slices.Equal(got, want) || !strings.Contains(obstacle, c.obstacle) || (obstacle == "") != (c.obstacle == "") {
			t.Errorf("%s: got %v, %q; want %v, %q", dir, got, obstacle, want, c.obstacle)
		}
	}
}

func TestAShareIsJudgedByWhereItLeads(t *testing.T) {
	a, home := survey(t)
	t.Chdir(a.Home + "/code")
	got, err := passthrough.Shares([]string{"~/shortcut:ro", "$HOME/notes/", "."}, home)
	want := []settings.Share{{Path: a.Home + "/code/app", ReadOnly: true}, {Path: a.Home + "/notes"}, {Path: a.Home + "/code"}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}

	spacetest.Write(t, a.Home, spacetest.Files{"code/innocent": "-> ../backup/ssh"})
	for text, reason := range map[string]string{
		"": "an empty path", ":ro": "an empty path", "..": "is the home", "/": "is the home, or above it",
		"innocent": "is hidden", "~/backup/ssh/id:ro": "is hidden", "~/.config": "is among the home's dotfiles",
	} {
		_, err := passthrough.Shares([]string{"app", text}, home)
		spacetest.WantFault(t, err, fault.InvalidInput, reason)
	}
	_, err = passthrough.Shares([]string{"~/missing"}, home)
	spacetest.WantFault(t, err, fault.NotFound, "cannot share ~/missing")
}
