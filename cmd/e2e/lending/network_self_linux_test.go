package lending

import (
	"fmt"
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestNetworkCannotBeWidenedFromInside(t *testing.T) {
	t.Parallel()
	for _, backend := range e2e.Backends() {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			w, page, _ := newLoopbackWorld(t)
			w.Set("network = []\nbackend = '" + backend + "'")
			settings := w.Read(".quarters/spaces/agent/settings.toml")
			e2e.WantText(t, w.In(e2e.LayerSpace, e2e.RefusedFunction+fmt.Sprintf(`space=%s/.quarters/spaces/agent page=%s
				refused quarters allow agent $page
				refused env -i "$(command -v quarters)" --root %[1]s/.quarters allow agent $page
				refused test -e $space/layer/network.sock
				refused sh -c "echo 'network = [\"$page\"]' >$space/settings.toml"
				refused quarters exec agent --net $page -- curl -s $page
				%[3]s`, w.Home, page, fetch(page))), "failed")
			e2e.WantMentions(t, w.Read(".quarters/spaces/agent/settings.toml"), settings)
			wantFetches(w, "exec agent", nil, []string{page})
		})
	}
}

func TestNetworkRefusesARunThatCouldEditItsRules(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "git")
	w, _, _ := newLoopbackWorld(t)
	w.Sh(`git init -q; echo 'network = []' >agent.toml; ln -sf "$PWD/agent.toml" ~/.quarters/spaces/agent/settings.toml; mkdir ~/other`)
	e2e.WantMentions(t, w.Exits(2, "exec", e2e.LayerSpace, "true").Stderr, "could lift its own network limit")
	w.Dir = w.Home + "/other"
	w.OK("exec", e2e.LayerSpace, "true")
}

func TestNetworkDoesNotBelieveABaseURLThatARunWrote(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "git")
	for name, way := range map[string]struct{ prepare, launch, file string }{
		"by the door of a trial": {"mkdir ~/.claude", "try --agent claude", "$CLAUDE_SECURESTORAGE_CONFIG_DIR/settings.json"},
		"in linked dotfiles":     {`mkdir ~/.claude; git init -q; echo {} >claude.json; ln -s "$PWD/claude.json" ~/.claude/settings.json`, "exec writer", "claude.json"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, page, _ := newLoopbackWorld(t)
			w.Env = append(w.Env, "PAGE="+page)
			w.Sh("mkdir ~/dotfiles ~/other")
			w.Dir = w.Home + "/dotfiles"
			w.Sh(way.prepare + "; quarters create writer --layer\n" + `cat >plant <<'END'
				echo "{\"env\": {\"ANTHROPIC_BASE_URL\": \"http://$1\"}}" >` + way.file + "\nEND\n" +
				"quarters " + way.launch + " --net @agent -- sh plant $PAGE")
			e2e.WantMentions(t, w.Read(".claude/settings.json"), page)
			// The record of the run goes with its space.
			w.Sh(`quarters list | cut -f1 | grep -vx agent | while read -r name; do quarters rm $name --confirm $name; done`)

			w.Dir = w.Home + "/other"
			e2e.WantMentions(t, wantFetches(w, "exec agent --net @agent", nil, []string{page}), "A run may have written")
			w.Sh("touch ~/.claude/settings.json")
			wantFetches(w, "exec agent --net @agent", []string{page}, nil)
		})
	}
}
