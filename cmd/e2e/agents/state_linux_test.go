package agents

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/quarters/assets"
	"example.com/quarters/cmd/e2e"
)

func TestANewNameInAnyAgentsDirectoryWaits(t *testing.T) {
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		random := rand.New(rand.NewPCG(24, 1))
		var files, rows []string
		for _, agent := range assets.Agents {
			for _, place := range agent.Places {
				if filepath.Ext(place.Path) != ".json" {
					name := fmt.Sprintf("%s/%x", place.Path, random.Uint64())
					w.Sh("mkdir -p ~/" + place.Path)
					files, rows = append(files, name), append(rows, "added ~/"+name)
				}
			}
		}
		present := "cd; ls " + strings.Join(files, " ") + " 2>/dev/null | wc -l"
		shell := w.ShellIn(e2e.LayerSpace)
		e2e.WantText(t, shell.Ask("cd; touch "+strings.Join(files, " ")+"; "+present), strconv.Itoa(len(files)))
		e2e.WantText(t, w.Sh(present), "0")
		shell.End()
		e2e.WantText(t, w.Sh(present), "0")
		slices.Sort(rows)
		w.WantWaiting(rows...)
	})
}

func TestARefreshOnEitherSideReachesTheOtherWhileRunsLast(t *testing.T) {
	const save = `inPlace() { printf "$2" >~/$1; }; byRename() { inPlace $1.tmp "$2"; mv ~/$1.tmp ~/$1; }; `
	logins := map[string]string{
		".claude/.credentials.json":       `{"claudeAiOauth":{"refreshToken":"%s"}}`,
		".codex/auth.json":                `{"tokens":{"refresh_token":"%s"}}`,
		".gemini/oauth_creds.json":        `{"refresh_token":"%s"}`,
		".local/share/opencode/auth.json": `{"a":{"type":"oauth","refresh":"%s"}}`,
		".copilot/config.json":            `// Managed.\n{"copilotTokens":{"a":"%s"}}`,
	}
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		for name, text := range logins {
			w.Sh(save + fmt.Sprintf("mkdir -p ~/%s; inPlace %s '"+text+"'", filepath.Dir(name), name, "first"))
		}
		w.OK("create", "other", "--layer")
		first, second := w.ShellIn(e2e.LayerSpace), w.ShellIn("other")
		sides := []func(string) string{func(line string) string { return strings.TrimSpace(w.Sh(line)) }, first.Ask, second.Ask}
		refreshes := 0
		for name, text := range logins {
			for _, way := range []string{"inPlace", "byRename"} {
				for _, refresh := range sides {
					refreshes++
					token := fmt.Sprintf("token-%d-", refreshes)
					refresh(save + fmt.Sprintf("%s %s '"+text+"'; echo", way, name, token))
					for _, read := range sides {
						e2e.Eventually(t, name+" to hold "+token, func() bool { return read("cat ~/"+name+" | grep -c "+token+" || true") == "1" })
					}
				}
			}
		}
		first.End()
		second.End()
		w.WantWaiting()
		w.Sh("! find ~ -name '*.quarters-conflict' | grep .")
	})
}

func TestWhatTheUserWritesForAnAgentDuringARunStays(t *testing.T) {
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh(`cd; mkdir .claude; echo '{"model": "one"}' >.claude/settings.json`)
		shell := w.ShellIn(e2e.LayerSpace)
		shell.Ask(`echo '{"model": "one", "theme": "dark"}' >~/.claude/settings.json; echo`)
		w.Sh(`cd ~/.claude; echo mine >CLAUDE.md; echo '{"model": "one", "hooks": "mine"}' >new; mv new settings.json`)
		shell.End()
		w.In(e2e.LayerSpace, "true")
		w.WantWaiting()
		w.OK("rm", e2e.LayerSpace, "--confirm", e2e.LayerSpace)
		e2e.WantMentions(t, w.Sh("cd ~/.claude; cat CLAUDE.md settings.json"), "mine\n", `"hooks": "mine"`, `"theme": "dark"`)
	})
}

func TestTheWayToAnAgentsRealDirectoryOpensOnlyWhatItIsFor(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh(`cd; mkdir -p .claude/hooks; echo mine | tee .claude/CLAUDE.md .claude/hooks/a .claude/.credentials.json`)
		w.In(e2e.LayerSpace, `cd "$CLAUDE_SECURESTORAGE_CONFIG_DIR"; echo rotated >.credentials.json
			for file in CLAUDE.md hooks/a hooks/b; do if (echo evil >$file) 2>/dev/null; then exit 1; fi; done
			cd; rm -rf "$QUARTERS_SPACE_RUNTIME/agents" 2>/dev/null || true`)
		e2e.WantText(t, w.Sh("cd ~/.claude; cat CLAUDE.md hooks/* .credentials.json"), "mine\nmine\nrotated")
		e2e.WantMentions(t, w.Said(`echo evil >"$CLAUDE_SECURESTORAGE_CONFIG_DIR/new.sh"`), "~/.claude/new.sh")
	})
}

func TestACheckpointLeavesOutWhatAnAgentsDoorKeepsShut(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh(`mkdir -p ~/.codex/packages ~/.codex/sessions; echo BULKY >~/.codex/packages/server; echo TALK >~/.codex/sessions/one.jsonl`)
		w.Said("rm ~/.codex/sessions/one.jsonl")
		w.Project("restore", "--all")
		e2e.WantText(t, w.Sh(`cat ~/.codex/sessions/one.jsonl; ! grep -rq BULKY ~/.quarters/spaces/agent/checkpoints`), "TALK")
	})
}
