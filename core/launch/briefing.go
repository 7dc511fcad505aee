package launch

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/platform/disk"
)

const briefingDir = "briefing"

// brief adds a few lines to the instructions of the agent that is the command, which point it to quarters status.
// What the user has set for that themselves is never replaced.
func (r *layeredLaunch) brief(env hostenv.Env) error {
	how := assets.StartOf(r.agents.command).Briefing
	_, isVarSet := env[how.Var]
	suitsCommand := how.OnlyWith == nil || slices.ContainsFunc(r.Command, func(word string) bool {
		flag, _, _ := strings.Cut(word, "=")
		return slices.Contains(how.OnlyWith, flag)
	})
	if !r.Guided || !suitsCommand || isVarSet || r.setsItself(how) {
		return nil
	}
	dir := filepath.Join(r.spec.RuntimeDir, briefingDir)
	file := filepath.Join(dir, how.File)
	if how.File != "" {
		if err := r.writeBriefing(filepath.Join(briefingDir, how.File)); err != nil {
			return err
		}
	}
	fill := strings.NewReplacer("{text}", assets.Briefing, "{quoted text}", quoted(assets.Briefing), "{quoted file}", quoted(file), "{dir}", dir)
	if how.Var != "" {
		env[how.Var] = fill.Replace(how.Value)
	}
	r.firstArgs = nil
	for _, flag := range how.Flags {
		r.firstArgs = append(r.firstArgs, fill.Replace(flag))
	}
	return nil
}

// spareRefusals keeps the agent that is the command from trying what a limited network refuses.
func (r *layeredLaunch) spareRefusals(env hostenv.Env) {
	name, value, has := strings.Cut(assets.StartOf(r.agents.command).Offline, "=")
	if _, isSet := env[name]; has && !isSet && r.rules.LimitsNetwork() {
		env[name] = value
	}
}

// writeBriefing follows no link out of the runtime directory, which earlier runs could write.
func (r *layeredLaunch) writeBriefing(rel string) error {
	runtime, err := os.OpenRoot(r.spec.RuntimeDir)
	if err != nil {
		return err
	}
	defer runtime.Close()
	write := func() error {
		draft := rel + "." + rand.Text()
		return cmp.Or(runtime.MkdirAll(filepath.Dir(rel), 0o700), runtime.WriteFile(draft, []byte(assets.Briefing+"\n"), 0o600), runtime.Rename(draft, rel))
	}
	if write() == nil {
		return nil
	}
	// A run has left something in the way.
	return cmp.Or(runtime.RemoveAll(briefingDir), write())
}

// setsItself reports whether the user's settings have the key that the briefing would override.
func (r *layeredLaunch) setsItself(how assets.AgentBriefing) bool {
	if how.Replaces == "" {
		return false
	}
	paths := []string{r.layer.Ledger.Survey().Real(how.Settings)}
	for _, move := range assets.Relocations {
		if rest, moved := disk.Below(how.Settings, move.Usual); moved && r.Store.Host.Env[move.Var] != "" {
			paths = append(paths, r.Store.Host.Env[move.Var]+"/"+rest)
		}
	}
	return slices.ContainsFunc(paths, func(path string) bool {
		text, _ := disk.Read(path, settings.MaxBytes) // most users have no such file
		return bytes.Contains(text, []byte(how.Replaces))
	})
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text) // a string always can be
	return string(encoded)
}
