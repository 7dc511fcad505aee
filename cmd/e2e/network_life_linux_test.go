package e2e

import (
	"math/rand/v2"
	"net"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func TestNetworkAllowReachesRunningPrograms(t *testing.T) {
	t.Parallel()
	w, page, other := newLoopbackWorld(t)
	const settingsFile = ".quarters/spaces/agent/settings.toml"
	w.set("# My settings.")

	before, shell := w.read(settingsFile), w.shellIn(layerSpace, "--net", "none")
	wantText(t, shell.ask(fetch(page)), "failed")
	wantMentions(t, w.ok("allow", layerSpace, page), "until its programs end")
	wantText(t, shell.ask(fetch(page)), "served")
	shell.end()
	wantText(t, w.read(settingsFile), strings.TrimSpace(before))

	w.set(`network = [] # mine`)
	shell = w.shellIn(layerSpace)
	wantText(t, shell.ask(fetch(other)), "failed")
	eventually(t, "completion to offer the refused host", func() bool { return strings.Contains(w.ok("__complete", "allow", layerSpace, ""), other) })
	wantMentions(t, w.ok("allow", layerSpace, other), "now and for later runs")
	wantText(t, shell.ask(fetch(other)), "served")
	wantMentions(t, w.read(settingsFile), before, `network = ["`+other+`"] # mine`)
	w.wantFetches("exec agent", []string{other}, []string{page})
}

func TestNetworkIsOneAtATimeInASpace(t *testing.T) {
	t.Parallel()
	w, page, other := newLoopbackWorld(t)
	for _, backend := range backends() {
		shell := w.shellIn(layerSpace, "--backend", backend, "--net", page)
		wantMentions(t, w.exits(5, "exec", layerSpace, "true").stderr, page)
		w.exits(5, "exec", layerSpace, "--net", other, "true")
		w.wantFetches("exec agent --net "+page, []string{page}, []string{other})
		shell.end()

		shell = w.shellIn(layerSpace, "--backend", backend)
		wantMentions(t, w.exits(5, "exec", layerSpace, "--net", page, "true").stderr, "your whole network")
		shell.end()
	}
}

func TestNetworkHoldsWithoutItsLaunchAndGoesWithItsKeeper(t *testing.T) {
	t.Parallel()
	w, page, other := newLoopbackWorld(t)
	w.set(`network = ["` + page + `"]`)
	both := "echo $(" + fetch(page) + "; " + fetch(other) + ")"

	// The launch returns at once, and leaves a shell that reads its input.
	shell := w.begin(binary, "exec", layerSpace, "--", "sh", "-c", "exec 3<&0; sh <&3 &")
	must(t, shell.cmd.Wait())
	wantText(t, shell.ask(both), "served failed")
	w.ok("stop", layerSpace)
	eventually(t, "the keeper to end", func() bool { return len(w.keeperIDs()) == 0 })

	shell = w.shellIn(layerSpace)
	for _, signal := range []syscall.Signal{syscall.SIGSTOP, syscall.SIGKILL} { // Ctrl-Z, and a crash
		must(t, shell.cmd.Process.Signal(signal))
		wantText(t, shell.ask(both), "served failed")
	}
	keepers := w.keeperIDs()
	must(t, syscall.Kill(keepers[0], syscall.SIGKILL))
	eventually(t, "the network to go", func() bool { return shell.ask(both) == "failed failed" })
	wantMentions(t, w.exits(5, "exec", layerSpace, "true").stderr, "is gone", "quarters stop agent")
	w.ok("stop", layerSpace)
	w.wantFetches("exec agent", []string{page}, []string{other})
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
	need(t, "perl")
	w, _, _ := newLoopbackWorld(t)
	port, modelPort := unusedPort(), unusedPort()
	w.env = append(w.env, "ANTHROPIC_BASE_URL=http://localhost:"+modelPort)
	w.ok("create", "second", "--layer")
	first, second := w.shellIn(layerSpace, "--net", "none"), w.shellIn("second", "--net", "none", "--agent", "codex")

	wantText(t, first.ask(serveWord("first", "::1", port)), "listening")
	wantText(t, w.hostPortOf(layerSpace, port), port)
	wantText(t, second.ask(serveWord("second", "0.0.0.0", port)), "listening")
	moved := w.hostPortOf("second", port)
	wantText(t, w.sh("curl -s 127.0.0.1:"+port+" [::1]:"+port+" localhost:"+moved), "first\nfirst\nsecond")
	wantMentions(t, w.ok("status", "second"), "localhost:"+moved+" ("+port+" inside)")
	wantText(t, w.ok("exec", "second", "--net", "none", "--agent", "codex", "curl", "-s", "localhost:"+port), "second")

	// An agent on the host would send its key there.
	wantText(t, second.ask(serveWord("model", "127.0.0.1", modelPort)), "listening")
	if w.hostPortOf("second", modelPort) == modelPort {
		t.Error("a server inside got the port of a base URL")
	}
	w.ok("stop", layerSpace)
	eventually(t, "the port to be given back", func() bool { return w.sh(fetch("localhost:"+port)) == "failed\n" })
}

func TestNetworkLogTellsOfEachRunAndHoldsNoPayload(t *testing.T) {
	t.Parallel()
	w, page, other := newLoopbackWorld(t)
	w.sh("git init -q")
	w.exits(3, "exec", layerSpace, "--", "sh", "-c", "touch one two ~/three; exit 3")
	shell := w.shellIn(layerSpace, "--net", page)
	upload := "-d hunter2 " + page + "/hunter2"
	wantText(t, shell.ask("echo $("+fetch(upload)+"; "+fetch(upload)+"; "+fetch(other)+")"), "served served failed")

	var log []loggedRun
	eventually(t, "the log to show the traffic", func() bool {
		log = w.logOf(layerSpace)
		return len(log[0].Network) == 2 && log[0].Network[0].Received > 0
	})
	going, ended := log[0], log[1]
	if !going.Running || going.Command != "sh" || going.Directory != w.dir || going.ExitStatus != nil {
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
	shell.end()
	wantMentions(t, w.ok("log", layerSpace), "exit status 3", "allowed  "+page, "refused  "+other)
	wantNone(t, w.sh("grep -rs hunter2 ~/.quarters $XDG_RUNTIME_DIR || :"), "hunter2")
}
