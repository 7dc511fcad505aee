package codekeys_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"example.com/quarters/core/home/codekeys"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/platform/proc/proctest"
)

// keys are the values of a file, by section.key.
type keys map[string]string

// language writes and reads one format, with no help from the package.
type language struct {
	format         codekeys.Format
	harmless, code []string
	write          func(*rand.Rand, keys) string
	read           func(*testing.T, string) keys
}

var gitLanguage = language{
	git, []string{"log.date", "color.ui", "core.eol", "pull.ff"}, []string{"core.pager", "alias.a", "user.email"}, writeSections,
	func(_ *testing.T, text string) keys {
		found := keys{}
		for s := range gitconfig.Settings([]byte(text)) {
			found[s.Name()] = s.Value
		}
		return found
	},
}

var agentsHarmless, agentsCode = []string{"tui.theme", "tui.animations", "model.name"}, []string{"a.command", "hooks.x", "mcp.y", "c.unknown"}

func writeSections(random *rand.Rand, file keys) (text string) {
	noise := func() string { return []string{"", "", "\n", "# note\n", "  # [alias]\n"}[random.IntN(5)] }
	last := ""
	for _, name := range slices.Sorted(maps.Keys(file)) {
		section, key, _ := strings.Cut(name, ".")
		if section != last {
			last = section
			if random.IntN(4) == 0 {
				text += "[empty" + section + "]\n"
			}
			text += noise() + "[" + section + "]\n"
		}
		text += fmt.Sprintf("%s\t%s = %q\n", noise(), key, file[name])
	}
	names := slices.Sorted(maps.Keys(spellings))
	return spellings[names[random.IntN(len(names))]](text + noise())
}

func writeJSON(_ *rand.Rand, file keys) string {
	nested := map[string]keys{}
	for name, value := range file {
		section, key, _ := strings.Cut(name, ".")
		if nested[section] == nil {
			nested[section] = keys{}
		}
		nested[section][key] = value
	}
	text, _ := json.Marshal(nested)
	return string(text)
}

func readWith(unmarshal func([]byte, any) error) func(*testing.T, string) keys {
	return func(t *testing.T, text string) keys {
		nested, found := map[string]keys{}, keys{}
		spacetest.Must(t, unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &nested))
		for section, inside := range nested {
			for key, value := range inside {
				found[section+"."+key] = value
			}
		}
		return found
	}
}

func changed(random *rand.Rand, from keys, names []string) keys {
	values, file := []string{"1", "é", " a # b", `"\`, "x\n[core]\npager = y"}, maps.Clone(from)
	for _, name := range names {
		switch random.IntN(4) {
		case 0:
			delete(file, name)
		case 1, 2:
			file[name] = values[random.IntN(len(values))]
		}
	}
	return file
}

// taking gives a file with another's values for those names.
func taking(file, from keys, names []string) keys {
	file = maps.Clone(file)
	for _, name := range names {
		file[name] = from[name]
		if from[name] == "" {
			delete(file, name)
		}
	}
	return file
}

// check lets a run and the user change different keys of one file.
func (l language) check(t *testing.T, seeds uint64) {
	for seed := range seeds {
		random, names := rand.New(rand.NewPCG(seed, 0)), slices.Concat(l.harmless, l.code)
		base := changed(random, keys{}, names)
		random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		users, runs := names[:seed%3], names[seed%3:]
		ours, onto := changed(random, base, runs), changed(random, base, users)
		baseText, ourText := l.write(random, base), l.write(random, ours)

		home := carry(t, l.format, baseText, ourText, l.write(random, onto), codekeys.Harmless)
		both := taking(onto, ours, runs)
		if got, want := l.read(t, home), taking(both, onto, l.code); !maps.Equal(got, want) {
			t.Fatalf("seed %d: the harmless part gives %q, want %q", seed, got, want)
		}
		if got := l.read(t, carry(t, l.format, baseText, ourText, home, codekeys.Code)); !maps.Equal(got, both) {
			t.Fatalf("seed %d: both parts give %q, want %q", seed, got, both)
		}
		if again := carry(t, l.format, baseText, ourText, home, codekeys.Harmless); again != home {
			t.Fatalf("seed %d: a repeat turns %q into %q", seed, home, again)
		}
		if want := !maps.Equal(taking(base, ours, l.code), base); l.format.ChangesCode([]byte(baseText), []byte(ourText)) != want {
			t.Fatalf("seed %d: from %q to %q changes code, want %t", seed, baseText, ourText, want)
		}
	}
}

func TestTheHarmlessPartHoldsNoCodeAndBothPartsGiveTheRunsVersion(t *testing.T) {
	for name, l := range map[string]language{
		"git":  gitLanguage,
		"TOML": {tomlFile, agentsHarmless, agentsCode, writeSections, readWith(toml.Unmarshal)},
		"JSON": {settings, agentsHarmless, agentsCode, writeJSON, readWith(json.Unmarshal)},
	} {
		t.Run(name, func(t *testing.T) { l.check(t, 300) })
	}
}

func TestGitReadsBothPartsAsTheyAreMeant(t *testing.T) {
	proctest.Need(t, "git")
	l, dir := gitLanguage, t.TempDir()
	l.read = func(t *testing.T, text string) keys {
		spacetest.Write(t, dir, spacetest.Files{"config": text})
		list := exec.Command("git", "config", "--list", "--null", "--file", "config")
		list.Dir, list.Env = dir, []string{"HOME=" + dir}
		output, err := list.Output()
		spacetest.Must(t, err)
		found := keys{}
		for _, entry := range strings.FieldsFunc(string(output), func(r rune) bool { return r == 0 }) {
			name, value, _ := strings.Cut(entry, "\n")
			found[name] = value
		}
		return found
	}
	l.check(t, 60)
}

func FuzzTheHarmlessPartChangesNoCode(f *testing.F) {
	f.Add(repository, repository+"[color] ui = a\\\nb\n[core]\npager")
	f.Add(repository, repository+"[branch \"x\"]\nremote = origin\nmerge = refs/heads/x\n")
	f.Add("x = 1\n[user]name\n[alias]", "[a \"\n b = 1\n[user]\n\t?\nemail=\"")
	f.Add("a = 1\n[[b]]\nc = 1\n", "a = '''\n#'''\n[hooks]\nd.e = {f = 1}")
	f.Add(`{"a":{"env":1},"b":[]}`, `{"a":1,"a":{"env":2},"b":[{"hooks":1}]}`)
	f.Fuzz(func(t *testing.T, base, ours string) {
		for _, format := range []codekeys.Format{git, tomlFile, settings, login} {
			if home, err := format([]byte(base), []byte(ours), []byte(base), codekeys.Harmless); err == nil && format.ChangesCode([]byte(base), home) {
				t.Errorf("the harmless part gives %q", home)
			}
		}
	})
}
