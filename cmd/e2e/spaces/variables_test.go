package spaces

import (
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestEnvNamesWhatIsLeftOutOnATerminal(t *testing.T) {
	t.Parallel()
	w := e2e.NewWorld(t)
	w.OK("create", "work")
	w.Env = append(w.Env, "API_TOKEN=hunter2", "AWS_PROFILE=acme")
	term := w.Terminal(200, 100, e2e.Binary, "env", "work", "--inherit", "AWS_*")
	term.Expect("To pass one")
	e2e.WantMentions(t, term.Output(), "Left out: API_TOKEN\r\n")
	if got := term.Output() + w.OK("env", "work"); strings.Contains(got, "hunter2") || strings.Count(got, "API_TOKEN") != 1 {
		t.Errorf("a value is shown, or a pipe gets the names:\n%s", got)
	}
}
