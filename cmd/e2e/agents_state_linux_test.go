package e2e

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/quarters/assets"
)

func TestANewNameInAnyAgentsDirectoryWaits(t *testing.T) {
	onEachBackend(t, func(t *testing.T, w *world, _ string) {
		random := rand.New(rand.NewPCG(24, 1))
		var files, rows []string
		for _, agent := range assets.Agents {
			for _, place := range agent.Places {
				if filepath.Ext(place.Path) != ".json" {
					name := fmt.Sprintf("%s/%x", place.Path, random.Uint64())
					w.sh("mkdir -p ~/" + place.Path)
					files, rows = append(files, name), append(rows, "added ~/"+name)
				}
			}
		}
		present := "cd; ls " + strings.Join(files, " ") + " 2>/dev/null | wc -l"
		shell := w.shellIn(layerSpace)
		wantText(t, shell.ask("cd; touch "+strings.Join(files, " ")+"; "+present), strconv.Itoa(len(files)))
		wantText(t, w.sh(present), "0")
		shell.end()
		wantText(t, w.sh(present), "0")
		slices.Sort(rows)
		w.wantWaiting(rows...)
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
	onEachBackend(t, func(t *testing.T, w *world, _ string) {
		for name, text := range logins {
			w.sh(save + fmt.Sprintf("mkdir -p ~/%s; inPlace %s '"+text+"'", filepath.Dir(name), name, "first"))
		}
		w.ok("create", "other", "--layer")
		first, second := w.shellIn(layerSpace), w.shellIn("other")
		sides := []func(string) string{func(line string) string { return strings.TrimSpace(w.sh(line)) }, first.ask, second.ask}
		refreshes := 0
		for name, text := range logins {
			for _, way := range []string{"inPlace", "byRename"} {
				for _, refresh := range sides {
					refreshes++
					token := fmt.Sprintf("token-%d-", refreshes)
					refresh(save + fmt.Sprintf("%s %s '"+text+"'; echo", way, name, token))
					for _, read := range sides {
						eventually(t, name+" to hold "+token, func() bool { return read("cat ~/"+name+" | grep -c "+token+" || true") == "1" })
					}
				}
			}
		}
		first.end()
		second.end()
		w.wantWaiting()
		w.sh("! find ~ -name '*.quarters-conflict' | grep .")
	})
}

func TestWhatTheUserWritesForAnAgentDuringARunStays(t *testing.T) {
	onEachBackend(t, func(t *testing.T, w *world, _ string) {
		w.sh(`cd; mkdir .claude; echo '{"model": "one"}' >.claude/settings.json`)
		shell := w.shellIn(layerSpace)
		shell.ask(`echo '{"model": "one", "theme": "dark"}' >~/.claude/settings.json; echo`)
		w.sh(`cd ~/.claude; echo mine >CLAUDE.md; echo '{"model": "one", "hooks": "mine"}' >new; mv new settings.json`)
		shell.end()
		w.in(layerSpace, "true")
		w.wantWaiting()
		w.ok("rm", layerSpace, "--confirm", layerSpace)
		wantMentions(t, w.sh("cd ~/.claude; cat CLAUDE.md settings.json"), "mine\n", `"hooks": "mine"`, `"theme": "dark"`)
	})
}

func TestTheWayToAnAgentsRealDirectoryOpensOnlyWhatItIsFor(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh(`cd; mkdir -p .claude/hooks; echo mine | tee .claude/CLAUDE.md .claude/hooks/a .claude/.credentials.json`)
		w.in(layerSpace, `cd "$CLAUDE_SECURESTORAGE_CONFIG_DIR"; echo rotated >.credentials.json
			for file in CLAUDE.md hooks/a hooks/b; do if (echo evil >$file) 2>/dev/null; then exit 1; fi; done
			cd; rm -rf "$QUARTERS_SPACE_RUNTIME/agents" 2>/dev/null || true`)
		wantText(t, w.sh("cd ~/.claude; cat CLAUDE.md hooks/* .credentials.json"), "mine\nmine\nrotated")
		wantMentions(t, w.said(`echo evil >"$CLAUDE_SECURESTORAGE_CONFIG_DIR/new.sh"`), "~/.claude/new.sh")
	})
}

func TestACheckpointLeavesOutWhatAnAgentsDoorKeepsShut(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh(`mkdir -p ~/.codex/packages ~/.codex/sessions; echo BULKY >~/.codex/packages/server; echo TALK >~/.codex/sessions/one.jsonl`)
		w.said("rm ~/.codex/sessions/one.jsonl")
		w.project("restore", "--all")
		wantText(t, w.sh(`cat ~/.codex/sessions/one.jsonl; ! grep -rq BULKY ~/.quarters/spaces/agent/checkpoints`), "TALK")
	})
}
