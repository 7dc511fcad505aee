package sshconfig

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// Keys lists the files that the user's config or the system's names as private keys, for any host.
// It fails if it could not read all that they include, so that no key is overlooked.
func (u User) Keys() (keys []string, err error) {
	var named []string
	for _, top := range []Source{u.Own(), System} {
		files, err := u.Files(top)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			for setting := range Settings(file.Text) {
				named = append(named, setting.keys()...)
			}
		}
	}
	slices.Sort(named)
	for _, word := range slices.Compact(named) {
		found, err := u.findKeys(word)
		if err != nil {
			return nil, err
		}
		keys = append(keys, found...)
	}
	slices.Sort(keys)
	return slices.Compact(keys), nil
}

// keys returns the paths of the keys that a line names, as they are written.
func (s Setting) keys() (paths []string) {
	switch s.Keyword {
	case "identityfile", "identityfile2":
		paths = s.Words()
		paths = paths[:min(1, len(paths))]
	case "proxycommand": // as in: ssh -i ~/keys/jump -W %h:%p jump
		words := s.Words()
		for i, word := range words {
			if path, ok := strings.CutPrefix(word, "-i"); ok {
				if path == "" && i+1 < len(words) {
					path = words[i+1]
				}
				paths = append(paths, strings.Replace(path, "$HOME/", "~/", 1))
			}
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" || strings.EqualFold(path, "none") })
}

// findKeys takes a relative path from the home, where ssh is most often run.
// A public half picks a key in the agent, and stands for the private one beside it.
func (u User) findKeys(word string) (keys []string, err error) {
	pattern := u.pattern(strings.TrimSuffix(word, ".pub"), u.Home, pathtable.Escape)
	// ~/%h matches every file in the home, so there only the contents tell.
	vague := strings.Trim(strings.TrimPrefix(pattern.globs[0], pathtable.Escape(u.Home)), "*/") == ""
	matches, err := pattern.Matches()
	for _, path := range matches {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || (vague && !mayBeKey(path)) {
			continue
		}
		if before, after, climbs := strings.Cut(path, "/../"); climbs {
			// Cleaning would go up from a link, where the kernel goes up from what it leads to.
			dir, name := filepath.Split(after)
			if dir, err = filepath.EvalSymlinks(before + "/../" + dir); err != nil {
				return nil, err
			}
			path = dir + "/" + name
		}
		keys = append(keys, filepath.Clean(path))
	}
	return keys, err
}

func mayBeKey(path string) bool {
	const largestKey = 1 << 20
	data, err := disk.Read(path, largestKey)
	unreadable := err != nil && !errors.Is(err, disk.ErrTooLarge)
	return unreadable || bytes.Contains(data, []byte("PRIVATE KEY"))
}
