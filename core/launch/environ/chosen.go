package environ

import (
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/text/syntax"
)

// Inherited replaces each glob by the host's variables that it matches. Those that
// any space sets, such as SSH_AUTH_SOCK, can be asked for only by name.
func Inherited(patterns []string, host hostenv.Env) (names []string) {
	for _, pattern := range patterns {
		// Build explains what is wrong with the rest.
		if _, err := path.Match(pattern, ""); err != nil || !isGlob(pattern) || strings.Contains(pattern, "=") {
			names = append(names, pattern)
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(host)) {
			if matched, _ := path.Match(pattern, name); matched && syntax.IsName(name) && !hostenv.Owned(name, false) {
				names = append(names, name)
			}
		}
	}
	return names
}

func isGlob(pattern string) bool { return strings.ContainsAny(pattern, "*?[") }

func (s Spec) inherit(env hostenv.Env) error {
	for _, name := range s.Inherit {
		value, set := s.Store.Host.Env[name]
		switch {
		case strings.Contains(name, "="):
			name, _, _ = strings.Cut(name, "=")
			return fault.New(fault.InvalidInput, "inherit takes a name, not %s=…", name).
				WithHint("export the variable, then pass: --inherit %s", name)
		case isGlob(name):
			return fault.New(fault.InvalidInput, "%q is not a name or a glob", name).WithHint(`write it like "AWS_PROFILE" or "AWS_*"`)
		case hostenv.Owned(name, s.layered()):
			return fault.New(fault.InvalidInput, "%s belongs to the space, and cannot be inherited", name).
				WithHint("leave it out, or set it in the space's own start-up files")
		case !set:
			return fault.New(fault.InvalidInput, "%q is to be inherited, but is not set", name).
				WithHint("export it first, or leave it out of --inherit and settings.toml")
		}
		env[name] = value
	}
	return nil
}

func (s Spec) setValues(env hostenv.Env) error {
	for _, name := range slices.Sorted(maps.Keys(s.Values)) {
		if hostenv.Owned(name, s.layered()) {
			return fault.New(fault.InvalidInput, "%s belongs to the space, and cannot be set under [env]", name).
				WithHint("take it out with: quarters edit %s", s.Space.Name)
		}
		env[name] = s.Values[name]
	}
	return nil
}
