package doctor

import (
	"bytes"
	"fmt"
	"os"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
)

// Severity says how much a finding matters.
type Severity string

// The severities.
const (
	Note    Severity = "note"    // worth knowing
	Warning Severity = "warning" // a tool may misbehave, or reach the host
	Problem Severity = "problem" // the space cannot be launched
)

// Finding is the result of one check. Its text may hold file names as they are.
type Finding struct {
	Check    string // such as "manifest" or "modes"
	Severity Severity
	Message  string
	Hint     string
}

// SharesHint reports whether a finding is of one kind with the next, so that their hint is given once.
func SharesHint(findings []Finding, i int) bool {
	if i < 0 || i+1 >= len(findings) {
		return false
	}
	a, b := findings[i], findings[i+1]
	return a.Check == b.Check && a.Severity == b.Severity && a.Hint == b.Hint
}

// Check examines one space. A sound clean space has no findings.
func Check(store space.Store, listed space.Listed) []Finding {
	if listed.Damage != nil {
		return failed("manifest", Problem, listed.Damage)
	}
	sp := listed.Space
	rules, settingsErr := settings.Load(sp.SettingsPath())
	_, shellErr := lifecycle.FindShell(store.Host, sp.DefaultShell)
	found := slices.Concat(failed("settings", Problem, settingsErr), failed("shell", Warning, shellErr), boundDirs(store, sp), limits(store, sp, rules))
	if sp.Kind == space.Layered {
		return slices.Concat(found, failed("fork", Warning, state.CheckProject(sp)), backend(store, sp), foundSecrets(store, sp))
	}
	return slices.Concat(found, gitIdentity(store, sp), strayLinks(store, sp), looseModes(sp), shadows(store, sp), loginFiles(sp), dotfileEntries(store, sp, rules))
}

// Leftovers reports what interrupted commands left in the store.
func Leftovers(store space.Store) []Finding {
	paths, err := store.Leftovers()
	found := failed("leftovers", Warning, err)
	for _, path := range paths {
		found = append(found, Finding{
			"leftovers", Warning, "an interrupted command left " + path, "clear it with: quarters recover --confirm stale-state",
		})
	}
	return found
}

func failed(check string, severity Severity, err error) []Finding {
	if err == nil {
		return nil
	}
	return []Finding{{check, severity, err.Error(), fault.Of(err).Hint}}
}

// looseModes finds what ssh and gpg would refuse or complain of.
func looseModes(sp space.Space) (found []Finding) {
	paths := []string{sp.Home(), sp.Home() + "/.ssh", sp.Home() + "/.gnupg"}
	entries, _ := disk.List(sp.Home() + "/.ssh")
	for _, entry := range entries {
		if path := sp.Home() + "/.ssh/" + entry.Name(); holds(path, "PRIVATE KEY-----") {
			paths = append(paths, path)
		}
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o077 != 0 {
			found = append(found, Finding{
				"modes", Warning, fmt.Sprintf("%s has mode %04o, which is open to others", path, info.Mode().Perm()),
				"run: chmod go= " + human.ShellWord(path),
			})
		}
	}
	return found
}

// shadows finds the space's own commands that hide one of the host, or an adapter.
func shadows(store space.Store, sp space.Space) []Finding {
	bin := sp.Home() + "/.local/bin"
	entries, err := disk.List(bin)
	found := failed("shadows", Warning, err)
	for _, entry := range entries {
		own, err := proc.Look(entry.Name(), bin)
		if err != nil {
			continue
		}
		if slices.Contains(assets.Adapters, entry.Name()) {
			found = append(found, Finding{"shadows", Warning, own + " shadows the adapter, and may use the host's keys", "rename or remove it"})
		} else if hidden, err := proc.Look(entry.Name(), store.Host.Env["PATH"]); err == nil {
			found = append(found, Finding{"shadows", Note, own + " shadows " + hidden, "if that is not meant, rename or remove it"})
		}
	}
	return found
}

// loginFiles finds profiles that do not give the space's PATH back.
func loginFiles(sp space.Space) (found []Finding) {
	for _, p := range environ.UnhookedProfiles(sp) {
		finding := Finding{"login", Note, fmt.Sprintf("%s/%s does not restore the space's PATH", sp.Home(), p.Name), "the next launch adds the line that does"}
		if p.Problem != nil {
			finding.Severity, finding.Hint = Warning, "add the line: "+environ.HookLine
			finding.Message += fmt.Sprintf(", so %s may find the host's ssh; a launch cannot mend it, as %v", p.Shell, p.Problem)
		}
		found = append(found, finding)
	}
	return found
}

func holds(path, text string) bool {
	data, _ := disk.Read(path, settings.MaxBytes)
	return bytes.Contains(data, []byte(text))
}
