package lending

import (
	"math/rand/v2"
	"net"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestNetworkAllowReachesRunningPrograms(t *testing.T) {
	t.Parallel()
	w, page, other := newLoopbackWorld(t)
	const settingsFile = ".quarters/spaces/agent/settings.toml"
	w.Set("# My settings.")

	before, shell := w.Read(settingsFile), w.ShellIn(e2e.LayerSpace, "--net", "none")
	e2e.WantText(t, shell.Ask(fetch(page)), "failed")
	e2e.WantMentions(t, w.OK("allow", e2e.LayerSpace, page), "until its programs end")
	e2e.WantText(t, shell.Ask(fetch(page)), "served")
	shell.End()
	e2e.WantText(t, w.Read(settingsFile), strings.TrimSpace(before))

	w.Set(`network = [] # mine`)
	shell = w.ShellIn(e2e.LayerSpace)
	e2e.WantText(t, shell.Ask(fetch(other)), "failed")
	e2e.Eventually(t, "completion to offer the refused host", func() bool { return strings.Contains(w.OK("__complete", "allow", e2e.LayerSpace, ""), other) })
	e2e.WantMentions(t, w.OK("allow", e2e.LayerSpace, other), "now and for later runs")
	e2e.WantText(t, shell.Ask(fetch(other)), "served")
	e2e.WantMentions(t, w.Read(settingsFile), before, `network = ["`+other+`"] # mine`)
	wantFetches(w, "exec agent", []string{other}, []string{page})
}

func TestNetworkIsOneAtATimeInASpace(t *testing.T) {
	t.Parallel()
	w, page, other := newLoopbackWorld(t)
	for _, backend := range e2e.Backends() {
		shell := w.ShellIn(e2e.LayerSpace, "--backend", backend, "--net", page)
		e2e.WantMentions(t, w.Exits(5, "exec", e2e.LayerSpace, "true").Stderr, page)
		w.Exits(5, "exec", e2e.LayerSpace, "--net", other, "true")
		wantFetches(w, "exec agent --net "+page, []string{page}, []string{other})
		shell.End()

		shell = w.ShellIn(e2e.LayerSpace, "--backend", backend)
		e2e.WantMentions(t, w.Exits(5, "exec", e2e.LayerSpace, "--net", page, "true").Stderr, "your whole network")
		shell.End()
	}
}

func TestNetworkHoldsWithoutItsLaunchAndGoesWithItsKeeper(t *testing.T) {
	t.Parallel()
	w, page, other := newLoopbackWorld(t)
	w.Set(`network = ["` + page + `"]`)
	both := "echo $(" + fetch(page) + "; " + fetch(other) + ")"

	// The launch returns at once, and leaves a shell that reads its input.
	shell := w.Begin(e2e.Binary, "exec", e2e.LayerSpace, "--", "sh", "-c", "exec 3<&0; sh <&3 &")
	e2e.Must(t, shell.Cmd.Wait())
	e2e.WantText(t, shell.Ask(both), "served failed")
	w.OK("stop", e2e.LayerSpace)
	e2e.Eventually(t, "the keeper to end", func() bool { return len(w.KeeperIDs()) == 0 })

	shell = w.ShellIn(e2e.LayerSpace)
	for _, signal := range []syscall.Signal{syscall.SIGSTOP, syscall.SIGKILL} { // Ctrl-Z, and a crash
		e2e.Must(t, shell.Cmd.Process.Signal(signal))
		e2e.WantText(t, shell.Ask(both), "served failed")
	}
	keepers := w.KeeperIDs()
	e2e.Must(t, syscall.Kill(keepers[0], syscall.SIGKILL))
	e2e.Eventually(t, "the network to go", func() bool { return shell.Ask(both) == "failed failed" })
	e2e.WantMentions(t, w.Exits(5, "exec", e2e.LayerSpace, "true").Stderr, "is gone", "quarters stop agent")
	w.OK("stop", e2e.LayerSpace)
	wantFetches(w, "exec agent", []string{page}, []string{other})
}

// serveWord is a command that answers with a word at an address, and prints a line when it listens.
func serveWord(word, host, port string) string {
	return `perl -MIO::Socket::IP -e '$| = 1; $s = IO::Socket::IP->new(LocalHost => "` + host + `", LocalPort => ` + port + `, Listen => 9);
		print $s ? "listening\n" : "$@\n"; while ($c = $s->accept) { 1 while <$c> =~ /\S/; print $c "HTTP/1.0 200 OK\r\n\r\n` + word + `\n"; close $c }' &`
}

// unusedPort is below the range from which the kernel hands ports out, so no other test gets it meanwhile.
func unusedPort() string {
	for {
		port := strconv.Itoa(10_000 + rand.IntN(20_000))
		if listener, err := net.Listen("tcp", ":"+port); err == nil {
			listener.Close()
			return port
		}
	}
}

func TestNetworkGivesEachSpaceALocalhostThatTheHostReaches(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "perl")
	w, _, _ := newLoopbackWorld(t)
	port, modelPort := unusedPort(), unusedPort()
	w.Env = append(w.Env, "ANTHROPIC_BASE_URL=http://localhost:"+modelPort)
	w.OK("create", "second", "--layer")
	first, second := w.ShellIn(e2e.LayerSpace, "--net", "none"), w.ShellIn("second", "--net", "none", "--agent", "codex")

	e2e.WantText(t, first.Ask(serveWord("first", "::1", port)), "listening")
	e2e.WantText(t, w.HostPortOf(e2e.LayerSpace, port), port)
	e2e.WantText(t, second.Ask(serveWord("second", "0.0.0.0", port)), "listening")
	moved := w.HostPortOf("second", port)
	e2e.WantText(t, w.Sh("curl -s 127.0.0.1:"+port+" [::1]:"+port+" localhost:"+moved), "first\nfirst\nsecond")
	e2e.WantMentions(t, w.OK("status", "second"), "localhost:"+moved+" ("+port+" inside)")
	e2e.WantText(t, w.OK("exec", "second", "--net", "none", "--agent", "codex", "curl", "-s", "localhost:"+port), "second")

	// An agent on the host would send its key there.
	e2e.WantText(t, second.Ask(serveWord("model", "127.0.0.1", modelPort)), "listening")
	if w.HostPortOf("second", modelPort) == modelPort {
		t.Error("a server inside got the port of a base URL")
	}
	w.OK("stop", e2e.LayerSpace)
	e2e.Eventually(t, "the port to be given back", func() bool { return w.Sh(fetch("localhost:"+port)) == "failed\n" })
}

func TestNetworkLogTellsOfEachRunAndHoldsNoPayload(t *testing.T) {
	t.Parallel()
	w, page, other := newLoopbackWorld(t)
	w.Sh("git init -q")
	w.Exits(3, "exec", e2e.LayerSpace, "--", "sh", "-c", "touch one two ~/three; exit 3")
	shell := w.ShellIn(e2e.LayerSpace, "--net", page)
	upload := "-d hunter2 " + page + "/hunter2"
	e2e.WantText(t, shell.Ask("echo $("+fetch(upload)+"; "+fetch(upload)+"; "+fetch(other)+")"), "served served failed")

	var log []e2e.LoggedRun
	e2e.Eventually(t, "the log to show the traffic", func() bool {
		log = w.LogOf(e2e.LayerSpace)
		return len(log[0].Network) == 2 && log[0].Network[0].Received > 0
	})
	going, ended := log[0], log[1]
	if !going.Running || going.Command != "sh" || going.Directory != w.Dir || going.ExitStatus != nil {
		t.Errorf("the run that goes on: %+v", going)
	}
	if ended.Running || *ended.ExitStatus != 3 || ended.Changes.Project != 2 || ended.Changes.Home != 1 {
		t.Errorf("the run that has ended: %+v", ended)
	}
	if served := going.Network[0]; served.Host+":"+strconv.Itoa(served.Port) != page || !served.Allowed || served.Connections != 2 || served.Sent == 0 {
		t.Errorf("the allowed host: %+v", served)
	}
	if refused := going.Network[1]; refused.Allowed || refused.Sent != 0 {
		t.Errorf("the refused host: %+v", refused)
	}
	shell.End()
	e2e.WantMentions(t, w.OK("log", e2e.LayerSpace), "exit status 3", "allowed  "+page, "refused  "+other)
	e2e.WantNone(t, w.Sh("grep -rs hunter2 ~/.quarters $XDG_RUNTIME_DIR || :"), "hunter2")
}
