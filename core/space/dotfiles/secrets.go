package dotfiles

import (
	"bytes"
	"maps"
	"slices"

	"example.com/quarters/core/home/secret"
	"example.com/quarters/core/home/secret/detect"
	"example.com/quarters/platform/work"
)

// emptySecrets empties the secrets in each file, and leaves behind a file in which it cannot.
func (c *collection) emptySecrets() {
	type result struct {
		data []byte
		safe bool
	}
	names := slices.Collect(maps.Keys(c.files))
	results := work.Map(names, func(name string) result {
		original := c.files[name].data
		data, safe := withoutSecrets(name, original)
		if (!safe || !bytes.Equal(data, original)) && c.isPublished(name, original) {
			return result{original, true}
		}
		return result{data, safe}
	})
	for i, name := range names {
		switch f := c.files[name]; {
		case !results[i].safe:
			delete(c.files, name)
			c.leave(name, credentials)
		case !bytes.Equal(results[i].data, f.data):
			c.files[name] = file{results[i].data, f.mode}
			c.leave(name, "secret values only; the rest of the file is kept")
		}
	}
}

// withoutSecrets empties the secrets in a file, and reports whether none is left.
func withoutSecrets(name string, data []byte) (stripped []byte, safe bool) {
	// A zsh completion describes options such as --password, and emptying those would break it.
	if bytes.HasPrefix(data, []byte("#compdef ")) && detect.Search(name, data, detect.Evident).Reason == detect.Nothing {
		return data, true
	}
	found := detect.Search(name, data, detect.Plausible)
	stripped, count := secret.Strip(name+found.Suffix, data)
	if count > 0 && bytes.IndexByte(data, 0) >= 0 { // cutting a value out would break it
		return nil, false
	}
	if found.Reason == detect.Nothing || found.Maskable {
		return stripped, true
	}
	return stripped, detect.Search(name, stripped, detect.Plausible).Reason == detect.Nothing
}
