package dotfiles

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/text/syntax"
	"example.com/quarters/platform/disk"
)

// Why something stays behind.
const (
	credentials = "credentials"
	stateOfTool = "swap, undo, history or cache"
	ownFiles    = "the space has its own"
)

// ownDir holds what Quarters itself keeps in a clean home.
const ownDir = ".config/quarters"

// Besides what the table of paths knows, these are state wherever they are.
var (
	stateNames = []string{
		".git", ".*.sw[a-p]", "*.sw[nop]", "*.un~", "*~", "#*#", ".#*", "%*", "*.zwc", ".zcompdump*", ".netrwhist", "*viminfo", "*.shada",
		".*_history", ".histfile", ".zhistory", "fish_history", "undodir", "__pycache__", "undo-tree-history", "auto-save-list", "recentf",
	}
	editorDirs      = []string{".vim", "vim", "nvim", ".emacs.d", "emacs"}
	editorStateDirs = []string{"undo", "undos", "swap", "swaps", "swp", "backup", "backups", "tmp", "view", "shada", "sessions"}
)

// checkNamed refuses an entry of the setting that could give nothing.
func (c *collection) checkNamed(name string) error {
	reason := c.reasonToLeave(name)
	if data, err := disk.Read(c.path(name), largestFile); err == nil && holdsPrivateKey(data) {
		reason = credentials
	}
	switch reason {
	case "":
		return nil
	case credentials:
		return fault.New(fault.InvalidInput, "~/%s holds credentials or is hidden, so it cannot be a dotfile", name).
			WithHint("take it out of dotfiles; to hand a key to one space, use: quarters adopt NAME PATH")
	}
	return fault.New(fault.InvalidInput, "~/%s cannot be a dotfile: %s", name, reason).WithHint("take it out of dotfiles")
}

// reasonToLeave judges a path by its name, and by where its links lead.
func (c *collection) reasonToLeave(name string) string {
	traits := c.Of(name)
	if actual, err := filepath.EvalSymlinks(c.path(name)); err == nil && actual != c.path(name) {
		traits |= c.Of(c.Relative(actual)).Without(assets.Cache)
	}
	dir, base := path.Split(name)
	switch {
	case traits.HoldsLogins():
		return credentials
	case disk.Within(name, ownDir):
		return ownFiles
	case traits.IsNoise(),
		slices.ContainsFunc(stateNames, func(pattern string) bool { return pathtable.Match(pattern, base) }),
		slices.Contains(editorDirs, path.Base(dir)) && slices.Contains(editorStateDirs, strings.TrimPrefix(base, ".")):
		return stateOfTool
	}
	return ""
}

// reasonInText judges a file by what it holds.
func reasonInText(name string, data []byte) string {
	const vimSwap, vimUndo = "b0VIM", "Vim\x9fUnDo"
	switch base := path.Base(name); {
	case bytes.HasPrefix(data, []byte(vimSwap)), bytes.HasPrefix(data, []byte(vimUndo)), base == "history", path.Ext(base) == ".history":
		return stateOfTool
	case holdsPrivateKey(data):
		return credentials
	case syntax.FormatOfText(name, data) == syntax.Git && saysWhoYouAre(data):
		return "git author, signing or credential helpers"
	}
	return ""
}

func holdsPrivateKey(data []byte) bool {
	return bytes.Contains(data, []byte("PRIVATE KEY-----\n")) || bytes.Contains(data, []byte("PRIVATE KEY-----\r")) ||
		bytes.Contains(data, []byte("PRIVATE KEY BLOCK-----"))
}
