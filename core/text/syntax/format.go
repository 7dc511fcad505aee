// Package syntax tells a dotfile's format from its name, and splits shell text
// into commands and words. It runs nothing, accepts any bytes, and takes linear
// time.
package syntax

import (
	"bytes"
	"path"
	"strings"
	"unicode"
)

// Format is the language that a file is written in.
type Format int

// The formats. Shell covers sh, bash and zsh, and is the default.
const (
	Shell Format = iota
	Fish
	Csh
	Tmux
	FishVariables
	Dotenv
	Git
	INI
	Npmrc
	TOML
	YAML
	JSON
	Vim
	Code // any other language that has quoted strings
)

// HasCommands reports whether Walk can read the format.
func (f Format) HasCommands() bool { return f == Shell || f == Fish || f == Csh || f == Tmux }

// FormatOf returns the format of the file at a slash path below the home.
// Letter case and endings such as .local or .bak make no difference.
func FormatOf(name string) Format {
	dir, base := path.Split("/" + strings.ToLower(name))
	parts := strings.Split(strings.TrimSuffix(base, "~"), ".")
	for i := len(parts) - 1; i > 0; i-- {
		if format, ok := formatNamed(parts[i]); ok {
			return format
		}
	}
	// dot_npmrc and .gitconfig-work name a format; .json_helpers does not.
	for part := range strings.FieldsFuncSeq(base, func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
		if format, ok := formatNamed(part); ok && (strings.HasSuffix(part, "rc") || format == Git) {
			return format
		}
	}
	switch {
	case base == "fish_variables":
		return FishVariables
	case strings.HasSuffix(dir, "/git/"), strings.HasSuffix(dir, "/.git/"):
		return Git
	case strings.HasSuffix(dir, "/environment.d/"), base == ".env", strings.HasPrefix(base, ".env."), path.Ext(base) == ".env":
		return Dotenv
	case (strings.HasSuffix(dir, "tmux/") || strings.HasPrefix(base, "tmux")) && path.Ext(base) == ".conf":
		return Tmux
	case path.Ext(base) == ".conf", strings.HasSuffix(dir, "/.aws/"), strings.HasSuffix(dir, "/.cargo/") && base != "env":
		return INI
	}
	return Shell
}

// FormatOfText is FormatOf for a file whose text is at hand. A file that git includes may have any name.
func FormatOfText(name string, text []byte) Format {
	format := FormatOf(name)
	for line := range bytes.Lines(bytes.TrimPrefix(text, []byte("\ufeff"))) {
		line = bytes.TrimSpace(line)
		if len(line) == 0 || line[0] == '#' || line[0] == ';' {
			continue
		}
		if format == Shell && len(line) > 1 && line[0] == '[' && unicode.IsLetter(rune(line[1])) {
			return Git
		}
		break
	}
	return format
}

// formatNamed knows the extensions and the usual names of each format.
func formatNamed(part string) (Format, bool) {
	switch part {
	case "sh", "bash", "zsh", "ksh", "bashrc", "zshrc", "envrc":
		return Shell, true
	case "fish":
		return Fish, true
	case "csh", "cshrc", "tcshrc":
		return Csh, true
	case "tmux":
		return Tmux, true
	case "gitconfig":
		return Git, true
	case "ini", "cfg", "cnf", "properties", "pypirc", "hgrc", "s3cfg", "boto", "service", "desktop":
		return INI, true
	case "npmrc":
		return Npmrc, true
	case "toml":
		return TOML, true
	case "yaml", "yml", "gemrc", "condarc":
		return YAML, true
	case "json", "jsonc", "json5":
		return JSON, true
	case "vim", "vimrc", "gvimrc", "ideavimrc", "exrc":
		return Vim, true
	case "lua", "el", "emacs", "spacemacs", "py", "rb", "js", "ts", "nu", "ps1", "yarnrc", "terraformrc":
		return Code, true
	}
	return Shell, false
}
