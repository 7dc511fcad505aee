package agents

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/quarters/cmd/e2e"
)

// The command lines of the real agents. Codex keeps its own sandbox, and is let into the git directory.
// That sandbox would let it write all of /tmp, where a test has its home and its runtime directory.
const (
	claude = `claude -p Work. --allowedTools Bash`
	codex  = `codex exec --sandbox workspace-write --add-dir .git -c sandbox_workspace_write.exclude_slash_tmp=true ` +
		`-c model_provider=mock -c model=mock -c "model_providers.mock={name='mock',base_url='$MODEL/v1'}" Work.`
)

// agentSession is a real agent at work, with the test in the place of its model.
type agentSession struct {
	t        *testing.T
	commands chan string
	printed  <-chan string
	ended    chan struct{}
	output   bytes.Buffer
	code     int
}

// startAgent runs a line of the world's shell that starts an agent. Whatever that would call goes to the mock.
func startAgent(w *e2e.World, t *testing.T, line string) *agentSession {
	t.Helper()
	s := &agentSession{t: t, commands: make(chan string, 1), ended: make(chan struct{})}
	url, printed := e2e.MockModel(t, s.commands)
	cmd := w.Command("sh", "-ec", line)
	cmd.Env = append(slices.Clone(w.Env), "MODEL="+url, "ANTHROPIC_BASE_URL="+url, "HTTPS_PROXY="+url, "HTTP_PROXY="+url, "NO_PROXY=127.0.0.1",
		"ANTHROPIC_API_KEY=made-up", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	s.printed, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr.Setpgid = printed, &s.output, &s.output, true
	e2e.Must(t, cmd.Start())
	go func() {
		_ = cmd.Wait()
		s.code = cmd.ProcessState.ExitCode()
		close(s.ended)
	}()
	t.Cleanup(func() {
		select {
		case <-s.ended:
		default:
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
			<-s.ended
		}
	})
	return s
}

// agentIn starts an agent in the layered space, in a directory of the home.
func agentIn(w *e2e.World, t *testing.T, dir, agent string) *agentSession {
	t.Helper()
	return startAgent(w, t, fmt.Sprintf("cd ~/%s; exec quarters exec %s --inherit ANTHROPIC_API_KEY -- %s", dir, e2e.LayerSpace, agent))
}

// do has the agent run a command, which must succeed, and returns what the agent told its model, as JSON.
func (s *agentSession) do(command string) string {
	s.t.Helper()
	s.commands <- command + " && echo status=$?"
	select {
	case printed := <-s.printed:
		if !strings.Contains(printed, "status=0") {
			s.t.Fatalf("%s failed:\n%.2000s", command, printed)
		}
		return printed
	case <-s.ended:
		s.t.Fatalf("the agent ended before it had run %s:\n%s", command, &s.output)
	case <-time.After(3 * time.Minute): // only keeps a failure from hanging
		s.t.Fatalf("the agent never ran %s", command)
	}
	return ""
}

// finish lets the agent end its turn, and returns all that it and quarters printed.
func (s *agentSession) finish() string {
	s.t.Helper()
	close(s.commands)
	<-s.ended
	if s.code != 0 || !strings.Contains(s.output.String(), "All done.") {
		s.t.Fatalf("the agent exited %d:\n%s", s.code, &s.output)
	}
	return s.output.String()
}
