package e2e

import (
	"fmt"
	"testing"
)

func TestNetworkCannotBeWidenedFromInside(t *testing.T) {
	t.Parallel()
	for _, backend := range backends() {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			w, page, _ := newLoopbackWorld(t)
			w.set("network = []\nbackend = '" + backend + "'")
			settings := w.read(".quarters/spaces/agent/settings.toml")
			wantText(t, w.in(layerSpace, refusedFunction+fmt.Sprintf(`space=%s/.quarters/spaces/agent page=%s
				refused quarters allow agent $page
				refused env -i "$(command -v quarters)" --root %[1]s/.quarters allow agent $page
				refused test -e $space/layer/network.sock
				refused sh -c "echo 'network = [\"$page\"]' >$space/settings.toml"
				refused quarters exec agent --net $page -- curl -s $page
				%[3]s`, w.home, page, fetch(page))), "failed")
			wantMentions(t, w.read(".quarters/spaces/agent/settings.toml"), settings)
			w.wantFetches("exec agent", nil, []string{page})
		})
	}
}

func TestNetworkRefusesARunThatCouldEditItsRules(t *testing.T) {
	t.Parallel()
	need(t, "git")
	w, _, _ := newLoopbackWorld(t)
	w.sh(`git init -q; echo 'network = []' >agent.toml; ln -sf "$PWD/agent.toml" ~/.quarters/spaces/agent/settings.toml; mkdir ~/other`)
	wantMentions(t, w.exits(2, "exec", layerSpace, "true").stderr, "could lift its own network limit")
	w.dir = w.home + "/other"
	w.ok("exec", layerSpace, "true")
}

func TestNetworkDoesNotBelieveABaseURLThatARunWrote(t *testing.T) {
	t.Parallel()
	need(t, "git")
	for name, way := range map[string]struct{ prepare, launch, file string }{
		"by the door of a trial": {"mkdir ~/.claude", "try --agent claude", "$CLAUDE_SECURESTORAGE_CONFIG_DIR/settings.json"},
		"in linked dotfiles":     {`mkdir ~/.claude; git init -q; echo {} >claude.json; ln -s "$PWD/claude.json" ~/.claude/settings.json`, "exec writer", "claude.json"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, page, _ := newLoopbackWorld(t)
			w.env = append(w.env, "PAGE="+page)
			w.sh("mkdir ~/dotfiles ~/other")
			w.dir = w.home + "/dotfiles"
			w.sh(way.prepare + "; quarters create writer --layer\n" + `cat >plant <<'END'
				echo "{\"env\": {\"ANTHROPIC_BASE_URL\": \"http://$1\"}}" >` + way.file + "\nEND\n" +
				"quarters " + way.launch + " --net @agent -- sh plant $PAGE")
			wantMentions(t, w.read(".claude/settings.json"), page)
			// The record of the run goes with its space.
			w.sh(`quarters list | cut -f1 | grep -vx agent | while read -r name; do quarters rm $name --confirm $name; done`)

			w.dir = w.home + "/other"
			wantMentions(t, w.wantFetches("exec agent --net @agent", nil, []string{page}), "A run may have written")
			w.sh("touch ~/.claude/settings.json")
			w.wantFetches("exec agent --net @agent", []string{page}, nil)
		})
	}
}
