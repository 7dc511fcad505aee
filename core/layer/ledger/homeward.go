package ledger

import (
	"bytes"
	"slices"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/gitconfig"
)

// NamesItself reports whether data holds the layer's own path, which cannot be rewritten in a binary file.
func (l *Ledger) NamesItself(data []byte) bool {
	return slices.ContainsFunc(l.state.Views, func(view statefile.Name) bool { return bytes.Contains(data, []byte(view)) })
}

// Homeward rewrites the layer's own path in text, and takes out what was added to it for the layer's sake.
func (l *Ledger) Homeward(data []byte) []byte {
	data = gitconfig.DropTwins(data)
	if !l.NamesItself(data) || bytes.IndexByte(data, 0) >= 0 {
		return data
	}
	for _, view := range l.state.Views {
		parts := bytes.Split(data, []byte(view))
		data = slices.Clone(parts[0])
		for _, rest := range parts[1:] {
			path := l.state.Home
			if len(rest) > 0 && strings.IndexByte(nameBytes, rest[0]) >= 0 {
				path = view // the start of a longer name, such as home-kept
			}
			data = append(append(data, path...), rest...)
		}
	}
	return data
}

const nameBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

// Rewrites reports whether a file may come home with other bytes than it has in the layer.
func (l *Ledger) Rewrites() bool { return len(l.state.Views) > 0 }
