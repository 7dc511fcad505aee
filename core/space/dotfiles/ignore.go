package dotfiles

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/home/identity"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/lock"
)

// Git reads only one global ignore file. So the user's patterns are kept in a block at the
// top of the space's, where the space's own patterns follow them and have the last word.
const (
	blockStart = "# Quarters keeps the next lines in step with your own git ignore file."
	blockEnd   = "# Quarters: this space's own patterns go below."
)

// ErrIgnoreElsewhere says that the user's ignore patterns cannot be put in a space.
var ErrIgnoreElsewhere = errors.New("the space's git ignore file is not a file of its own home")

// SyncGitIgnore makes the user's global ignore patterns hold in a clean space, whatever its settings.
// Without them, git add -A would send a client what the user keeps out of every repository.
func SyncGitIgnore(h hostenv.Host, sp space.Space) error {
	if sp.Kind != space.Clean {
		return nil
	}
	patterns, err := readIgnore(identity.GitOf(h.Env).IgnoreFile())
	if err != nil {
		return err
	}
	// Every launch comes by here. With no patterns to put in, the usual file is the only one to clear of old ones.
	target := sp.Home() + "/.config/git/ignore"
	if len(patterns) > 0 {
		target = identity.GitIn(sp.Home()).IgnoreFile()
	}
	if text, err := readIgnore(target); err != nil || bytes.Equal(text, withBlock(text, patterns)) {
		return err
	}
	held, err := lock.Wait(sp.Root)
	if err != nil {
		return err
	}
	defer held.Release()
	return writeBlock(sp, target, patterns)
}

// readIgnore gives no patterns for a file that git would pass over too.
func readIgnore(path string) ([]byte, error) {
	text, err := disk.Read(path, largestFile)
	if errors.Is(err, disk.ErrTooLarge) {
		return nil, fmt.Errorf("read the git ignore file: %w", err)
	}
	return bytes.TrimPrefix(text, []byte("\ufeff")), nil
}

func writeBlock(sp space.Space, target string, patterns []byte) error {
	actual, _ := disk.Resolve(target)
	name, inHome := disk.Below(actual, sp.Home())
	if !path.IsAbs(target) || !inHome {
		return ErrIgnoreElsewhere
	}
	in, err := newInstaller(sp)
	if err != nil {
		return err
	}
	defer in.root.Close()
	own, isFile := in.current(name)
	if !isFile && disk.Exists(actual) {
		return ErrIgnoreElsewhere
	}
	if err := in.root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	text := bytes.TrimPrefix(own.data, []byte("\ufeff"))
	if err := in.replace(name, file{withBlock(text, patterns), 0o600}); err != nil {
		return err
	}
	return disk.Sync(actual)
}

// withBlock needs no block in a file that is a copy of the user's, as the dotfiles setting makes one.
func withBlock(text, patterns []byte) []byte {
	own := withoutBlock(text)
	if len(patterns) == 0 || bytes.Equal(own, patterns) {
		return own
	}
	return slices.Concat([]byte(blockStart+"\n"), bytes.TrimSuffix(patterns, []byte("\n")), []byte("\n"+blockEnd+"\n"), own)
}

func withoutBlock(text []byte) []byte {
	start, end := bytes.Index(text, []byte(blockStart)), bytes.LastIndex(text, []byte(blockEnd))
	if start < 0 || end < start {
		return text
	}
	_, after, _ := bytes.Cut(text[end:], []byte("\n"))
	return slices.Concat(text[:start], after)
}
