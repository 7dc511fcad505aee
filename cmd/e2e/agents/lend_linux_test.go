package agents

import (
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestARealAgentSignsPushesAndOpensAPullRequestWithoutAKey(t *testing.T) {
	e2e.Need(t, "claude")
	e2e.InForges(t, func(t *testing.T, f *e2e.Forge) {
		f.Sh("cat >search <<'END'\n" + e2e.SearchAll + "\nEND\n" + `echo 'lend = ["git", "gh pr"]' >>~/.quarters/spaces/s/settings.toml`)
		url, printed := e2e.ScriptedModel(t,
			`git switch -qc fix && echo two >file && git commit -qam fix && git push -qu ssh fix && gh pr create && sh search >$TMPDIR/found && mv $TMPDIR/found .`)
		// The agent finds its model by the variables that a layer keeps. Whatever else it would call goes there too.
		f.Env = append(f.Env, "ANTHROPIC_BASE_URL="+url, "HTTPS_PROXY="+url, "NO_PROXY=127.0.0.1", "ANTHROPIC_API_KEY=made-up", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
		got := f.Exits(0, "exec", "s", "--inherit", "ANTHROPIC_API_KEY", "--", "claude", "-p", "Fix it.", "--allowedTools", "Bash")
		e2e.WantMentions(t, got.Stdout+got.Stderr, "All done.", "quarters: Pushed fix to ssh.")
		if len(printed) == 0 {
			t.Fatal("the agent ran no command")
		}
		e2e.WantMentions(t, <-printed, "opened fix in app")
		e2e.WantMentions(t, f.Sh(`git -C $WORK/ssh.git log -1 --format='%s %G?' fix`), "fix G")
		found := f.Read("code/app/found")
		e2e.WantMentions(t, found, "name = "+e2e.HostMark, "QUARTERS_SPACE=s", "branch.fix.remote=ssh")
		e2e.WantNone(t, found, f.Secrets()...)
	}, "overlay", "links")
}
