package gitconfig

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

// twinMark ends each line that AddTwins makes.
const twinMark = " # added by Quarters; never applied\n"

// BindingsConfig ends the path of the file in a store by which the host's git follows the bindings.
const BindingsConfig = "/bindings/guard.gitconfig"

// IdentityPrefix starts the name of each file beside that one by which the host's git acts as a space.
const IdentityPrefix = "as-"

// IsBoundIdentity reports whether a config is such a file.
func IsBoundIdentity(file string) bool {
	return strings.HasSuffix(path.Dir(file), path.Dir(BindingsConfig)) && strings.HasPrefix(path.Base(file), IdentityPrefix)
}

// A layer may not read the store. Git stops at an included file that it may not read, but passes over one that is missing.
const missingBindingsConfig = BindingsConfig + ".not-in-a-layer"

// AddTwins serves a config that is read under another HOME. Each include that depends on a
// git directory below ~ or beside the file gets a twin, which names the real home or directory.
// The include of the bindings is turned off.
func AddTwins(data []byte, home, dir string) []byte {
	data = bytes.ReplaceAll(data, []byte(BindingsConfig), []byte(missingBindingsConfig))
	if !bytes.Contains(data, []byte("gitdir")) {
		return data
	}
	literal := strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`).Replace
	var out []byte
	done := 0
	for s := range Settings(data) {
		kind, pattern, _ := strings.Cut(s.Subsection, ":")
		start, rest, _ := strings.Cut(pattern, "/")
		actual := map[string]string{"~": home, ".": dir}[start]
		byDirectory := kind == "gitdir" || kind == "gitdir/i"
		if !s.Includes() || !byDirectory || actual == "" {
			continue
		}
		// Before the section, so that no key of the user's comes to stand under the twin.
		at := max(bytes.LastIndexByte(data[:s.Header], '\n')+1, done)
		s.Subsection = kind + ":" + literal(actual) + "/" + rest
		if at == 0 && bytes.HasPrefix(data, []byte("\ufeff")) {
			at = len("\ufeff")
		}
		out, done = append(append(out, data[done:at]...), s.String()+twinMark...), at
	}
	return append(out, data[done:]...)
}

// DropTwins undoes AddTwins.
func DropTwins(data []byte) []byte {
	if bytes.Contains(data, []byte(missingBindingsConfig)) { // any file may come by here, and few need the copy
		data = bytes.ReplaceAll(data, []byte(missingBindingsConfig), []byte(BindingsConfig))
	}
	for {
		end := bytes.Index(data, []byte(twinMark))
		if end < 0 {
			return data
		}
		start := bytes.LastIndexByte(data[:end], '\n') + 1
		start += max(bytes.IndexByte(data[start:end], '['), 0)
		data = slices.Concat(data[:start], data[end+len(twinMark):])
	}
}
