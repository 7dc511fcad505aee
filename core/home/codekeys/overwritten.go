package codekeys

import (
	"bytes"
	"path"

	"github.com/pelletier/go-toml/v2"

	"example.com/quarters/core/text/jsonmerge"
)

// IsOverwritten tells an agent's settings file that has lost most of its keys, as by > for >>, from one that was edited.
// The loss of each key might be harmless by itself, but the user would not have them back.
func IsOverwritten(name string, before, after []byte) bool {
	had, has := topKeys(name, before), topKeys(name, after)
	lost := 0
	for key := range had {
		if _, kept := has[key]; !kept {
			lost++
		}
	}
	// To take out the only key is an edit, such as a logout.
	return 2*lost > len(had) && (lost > 1 || len(has) > 0)
}

// topKeys gives none for a text that cannot be read.
func topKeys(name string, text []byte) (keys map[string]any) {
	decode := jsonmerge.Decode
	if path.Ext(name) == ".toml" {
		decode = toml.Unmarshal
	}
	if decode(bytes.TrimPrefix(text, byteOrderMark), &keys) != nil {
		return nil
	}
	return keys
}
