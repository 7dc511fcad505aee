package settings

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"example.com/quarters/core/fault"
)

// Keys lists the valid keys.
var Keys = []string{"inherit", "home_view", "keep_groups", "confine", "share", "backend", "hide", "show", "ignore", "dotfiles", "agents", "lend", "network", "env", "checkpoint", "checkpoint_skip", "checkpoint_limit"}

// Parse reads settings from the text of the named file.
func Parse(file string, data []byte) (Settings, error) {
	var s Settings
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return Settings{}, fault.New(fault.InvalidInput, "%s is not UTF-8 text", file).WithHint("save it as UTF-8, as TOML requires")
	}
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&s); err != nil {
		return Settings{}, explain(file, data, err)
	}
	if err := s.normalise(); err != nil {
		return Settings{}, fmt.Errorf("%s: %w", file, err)
	}
	return s, nil
}

func (s *Settings) normalise() (err error) {
	if s.Backend, err = ParseBackend(string(s.Backend)); err != nil {
		return err
	}
	if err := s.checkCheckpoints(); err != nil {
		return err
	}
	for _, share := range s.Share {
		if !filepath.IsAbs(ParseShare(share, "/").Path) {
			return fault.New(fault.InvalidInput, "the share %q would depend on the working directory", share).
				WithHint("start it with / or ~/")
		}
	}
	for _, pattern := range slices.Concat(s.Hide, s.Show, s.Ignore) {
		path := ExpandHome(pattern, ".")
		if !doublestar.ValidatePattern(pattern) || path == "." || path == "/" || strings.HasPrefix(path+"/", "../") {
			return fault.New(fault.InvalidInput, "%q is not a path or glob inside the home", pattern).
				WithHint(`write it like "~/.config/tool" or "~/notes/*.md"`)
		}
	}
	for i, agent := range s.Agents {
		if s.Agents[i], err = ParseAgent(agent); err != nil {
			return err
		}
	}
	for i, lend := range s.Lend {
		if s.Lend[i], err = ParseLend(string(lend)); err != nil {
			return err
		}
	}
	return cmp.Or(s.normaliseNetwork(), checkEnv(s.Env))
}

func explain(file string, data []byte, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		key := strings.Join(first.Key(), ".")
		return fault.New(fault.InvalidInput, "%s:%d: unknown key %q", file, line, key).
			WithHint("did you mean %q?", nearestKey(key))
	}
	hint := `settings are TOML in UTF-8, such as: confine = true, or inherit = ["NAME"]`
	if invalid, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := invalid.Position()
		file = fmt.Sprintf("%s:%d", file, line)
		if lines := strings.Split(string(data), "\n"); line <= len(lines) {
			hint = cmp.Or(lookalikeIn(lines[line-1]), hint)
		}
	}
	problem := strings.TrimPrefix(err.Error(), "toml: ")
	if strings.HasPrefix(problem, "cannot ") { // the library goes on to name Go's types
		problem = "the value is of the wrong kind for its key"
	}
	return fault.New(fault.InvalidInput, "%s: %s", file, problem).WithHint("%s", hint)
}

// lookalikeIn names what word processors and old editors put in, and the eye misses.
func lookalikeIn(line string) string {
	for _, r := range strings.TrimSuffix(line, "\r") {
		switch {
		case r == '\r':
			return "its lines end in CR alone; save it with LF or CRLF"
		case r > unicode.MaxASCII && unicode.In(r, unicode.Zs, unicode.Cf, unicode.Pi, unicode.Pf):
			return fmt.Sprintf("that line holds %U, which TOML does not take for a space or a quote; type it again", r)
		}
	}
	return ""
}

func nearestKey(key string) string {
	key = strings.ToLower(key[:min(len(key), 64)])
	return slices.MinFunc(Keys, func(a, b string) int { return editDistance(key, a) - editDistance(key, b) })
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal = 1 + min(diagonal, row[j], row[j+1])
			}
			diagonal, row[j+1] = row[j+1], diagonal
		}
	}
	return row[len(b)]
}
