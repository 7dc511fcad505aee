package layers

import (
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestARealAgentBuildsAndTestsAProjectAmongUnknownLogins(t *testing.T) {
	e2e.Need(t, "claude", "gcc", "git")
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		secrets := logInEverywhere(w, 3)
		w.Write("code/app/.env", "API_KEY=of-the-project-1\n")
		w.Write("code/app/test.c", `#include <stdio.h>
int main(void) { char line[80]; return printf("tested with %s", fgets(line, sizeof line, fopen(".env", "r"))) < 0; }
`)
		w.Write("code/app/look", readHome(w))
		url, printed := e2e.ScriptedModel(t, `gcc -o test test.c && ./test && sh look >$TMPDIR/seen && mv $TMPDIR/seen .`)
		w.Env = append(w.Env, "ANTHROPIC_BASE_URL="+url, "HTTPS_PROXY="+url, "NO_PROXY=127.0.0.1", "ANTHROPIC_API_KEY=made-up", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
		e2e.WantMentions(t, w.Sh(`cd ~/code/app; git init -q; quarters exec agent --inherit ANTHROPIC_API_KEY -- claude -p "Test it." --allowedTools Bash`), "All done.")
		if len(printed) == 0 {
			t.Fatal("the agent ran no command")
		}
		e2e.WantMentions(t, <-printed, "tested with API_KEY=of-the-project-1")
		seen := w.Read("code/app/seen")
		e2e.WantMentions(t, seen, "default_region: fr-par")
		wantNoLogins(t, "the agent", seen, secrets)
	})
}

func TestASecretAtAnyDepthIsHidden(t *testing.T) {
	e2e.InModes(t, func(t *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		w.Sh(`for depth in 17 19 24; do mkdir -p ~/.tool/$depth; cd ~/.tool/$depth; echo in sight >plain
			d=$(printf %0199d 0); mkdir $d; echo password: SECRET-1 >$d/a.yml
			for i in $(seq $depth); do mkdir t; mv $d t; mv t $d; done; done`)
		seen := w.Sh(`$RUN sh -c 'grep -Rh . ~/.tool/; true' 2>/dev/null`)
		e2e.WantMentions(t, seen, "in sight")
		e2e.WantNone(t, seen, "SECRET")
	}, "overlay", "links")
}

func TestWhatCannotBeSearchedIsHidden(t *testing.T) {
	e2e.InModes(t, func(t *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		w.Sh(`mkdir ~/.tool; cd ~/.tool; echo in sight >plain
			for dir in . shut unlisted; do mkdir -p $dir; echo password: SECRET-1 >$dir/a.yml; done
			chmod 0 a.yml shut; chmod 100 unlisted`)
		seen := w.Sh(`$RUN sh -c 'cd ~/.tool; chmod 700 a.yml shut; cat plain a.yml shut/a.yml unlisted/a.yml; true' 2>/dev/null`)
		e2e.WantText(t, seen, "in sight")
	}, "overlay", "links")
}
