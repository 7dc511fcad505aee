package spaces

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"example.com/quarters/cmd/e2e"
	"example.com/quarters/platform/lock"
)

// listener prints each signal that it gets, and ends at USR1.
const listener = `$| = 1;
for $name (qw(INT QUIT TERM HUP USR2 ALRM)) { $SIG{$name} = sub { print "got $_[0].\n" } }
$SIG{WINCH} = sub { print "size ", qx(stty size) };
$SIG{USR1} = sub { print "the end\n"; exit 42 };
print "ready\n";
select undef, undef, undef, 0.02 while 1`

// jobShell is an interactive bash. The file job reads lines and answers them, and is safe to stop once it has.
func jobShell(w *e2e.World) *e2e.Terminal {
	w.T.Helper()
	e2e.Need(w.T, "bash")
	w.Sh(`echo 'echo "ready $1"; while read -r word; do echo "heard $word"; done' > job`)
	term := w.Terminal(160, 60, "env", "PS1=outer> ", "bash", "--norc", "-i", "-b")
	term.Expect("outer>")
	return term
}

// typed sends keys, and waits for a text that had not been written before.
func typed(term *e2e.Terminal, keys, text string) {
	term.T.Helper()
	before := len(term.Output())
	term.Send(keys)
	e2e.Eventually(term.T, text, func() bool { return strings.Contains(term.Output()[before:], text) })
}

func TestTerminalSignalsArriveOnce(t *testing.T) {
	e2e.Need(t, "perl")
	e2e.InModes(t, func(t *testing.T, w *e2e.World, m e2e.LaunchMode) {
		argv := m.Argv("perl", "-e", listener)
		term := w.Terminal(80, 24, argv[0], argv[1:]...)
		term.Expect("ready")
		// A second signal from a supervisor that was held back cannot merge with the first.
		supervisor := func(sig syscall.Signal) {
			if m.Name != "direct" {
				e2e.Must(t, term.Cmd.Process.Signal(sig))
			}
		}
		supervisor(syscall.SIGSTOP)
		typed(term, "\x03", "got INT.")
		typed(term, "\x1c", "got QUIT.")
		supervisor(syscall.SIGCONT)
		term.Resize(101, 33)
		term.Expect("size 33 101")
		e2e.Must(t, term.Cmd.Process.Signal(syscall.SIGUSR1))
		term.Expect("the end")
		if status := term.Wait(); status.ExitStatus() != 42 || strings.Count(term.Output(), "got ") != 2 {
			t.Errorf("ended with %#x after:\n%s", status, term.Output())
		}
	})
}

func TestSignalsSentToTheLaunchReachTheProgram(t *testing.T) {
	e2e.Need(t, "perl")
	e2e.InModes(t, func(t *testing.T, w *e2e.World, m e2e.LaunchMode) {
		program := w.Begin(m.Argv("perl", "-e", listener)...)
		e2e.WantText(t, program.Line(), "ready")
		for name, sig := range map[string]syscall.Signal{
			"INT": syscall.SIGINT, "QUIT": syscall.SIGQUIT, "TERM": syscall.SIGTERM,
			"HUP": syscall.SIGHUP, "USR2": syscall.SIGUSR2, "ALRM": syscall.SIGALRM,
		} {
			e2e.Must(t, program.Cmd.Process.Signal(sig))
			e2e.WantText(t, program.Line(), "got "+name+".")
		}
		e2e.Must(t, program.Cmd.Process.Signal(syscall.SIGUSR1))
		e2e.WantText(t, program.Line(), "the end")

		for _, sig := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
			cat := w.Begin(m.Argv("cat")...)
			e2e.WantText(t, cat.Ask("ready"), "ready")
			e2e.Must(t, cat.Cmd.Process.Signal(sig))
			e2e.WantText(t, cat.Line(), "")
			if status := cat.End(); status.Signal() != sig {
				t.Errorf("%v ended it with %#x", sig, status)
			}
		}
	})
}

func TestKeysEndAJobAndItsLoop(t *testing.T) {
	e2e.InModes(t, func(t *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		term := jobShell(w)
		typed(term, `bash -c 'for n in 1 2; do $RUN sh job $n; done'`+"\n", "ready 1")
		typed(term, "\x03", "outer>")
		typed(term, "echo status $?\n", "status 130")
		typed(term, "ulimit -c 0; $RUN sh job 3\n", "ready 3")
		typed(term, "\x1c", "outer>")
		typed(term, "echo status $?\n", "status 131")
		if output := term.Output(); strings.Contains(output, "ready 2") || strings.Contains(output, "goroutine") {
			t.Errorf("the loop went on, or Go dumped its stack:\n%s", output)
		}
	})
}

func TestJobsStopAndGoOn(t *testing.T) {
	e2e.InModes(t, func(_ *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		term := jobShell(w)
		typed(term, "$RUN sh job 1\n", "ready 1")
		for round := range 3 {
			typed(term, "\x1a", "outer>")
			typed(term, "echo status $?\n", "status 148")
			if round == 1 { // in the background, its next read stops it again
				typed(term, "bg; wait %1; echo status $?\n", "status 149")
			}
			typed(term, "fg\n", "sh job 1")
			typed(term, fmt.Sprintln(round), fmt.Sprint("heard ", round))
		}
		typed(term, "\x04", "outer>")

		typed(term, "mkfifo gate; $RUN sh -c 'exec 3<>gate; echo ready $0; read x <&3; exit 7' 2\n", "ready 2")
		typed(term, "\x1a", "outer>")
		typed(term, "bg; echo > gate; wait %1; echo status $?\n", "status 7")

		for _, stop := range []struct{ command, status string }{{"-STOP $$", "147"}, {"-TSTP $$", "148"}, {"-TSTP 0", "148"}, {"-STOP 0", "147"}} {
			typed(term, "$RUN sh -c 'kill "+stop.command+"; exit 9'; echo status $?\n", "status "+stop.status)
			typed(term, "fg; echo status $?\n", "status 9")
		}
	})
}

func TestAShellInsideSuspendsAndHasJobs(t *testing.T) {
	e2e.InModes(t, func(_ *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		term := jobShell(w)
		typed(term, `$RUN env PS1=in"ner> " bash --norc -i`+"\n", "inner>")
		typed(term, "sh job 1\n", "ready 1")
		typed(term, "\x1a", "inner>")
		typed(term, "kill -9 %1; wait; suspend\n", "outer>")
		typed(term, "fg\n", "inner>")
		typed(term, "exit 5\n", "outer>")
		typed(term, "echo status $?\n", "status 5")
	})
}

func TestHangUpEndsTheProgram(t *testing.T) {
	e2e.Need(t, "perl")
	e2e.InModes(t, func(t *testing.T, w *e2e.World, m e2e.LaunchMode) {
		argv := m.Argv("perl", "-le", `$| = 1; print "ready"; select undef, undef, undef, undef`)
		term := w.Terminal(80, 24, argv[0], argv[1:]...)
		term.Expect("ready")
		term.HangUp()
		if status := term.Wait(); status.Signal() != syscall.SIGHUP {
			t.Errorf("ended with %#x", status)
		}
		e2e.WantText(t, fmt.Sprint(w.StatusOf("s").Holders), "[]")
	})
}

func TestAProgramInheritsWhatItWouldDirectly(t *testing.T) {
	e2e.InModes(t, func(t *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		for _, script := range []string{
			`$RUN grep -E '^Sig(Ign|Blk)' /proc/self/status`,
			`nohup $RUN grep SigIgn /proc/self/status`,
			`$RUN grep SigIgn /proc/self/status & wait`,
			`trap '' TSTP TTIN TTOU; $RUN grep SigIgn /proc/self/status`,
			`ulimit -Sn 123; umask 027; $RUN sh -c 'ulimit -Sn; ulimit -Hn; umask; pwd -P; id -u; id -g'`,
			`echo text > in; $RUN sh -c 'cat <&3 >&9; cat /dev/stdin >&9' <in 3<in 9>&1`,
			`$RUN ls /proc/self/fd 7</dev/null`,
			`$RUN sh -c 'echo text > /dev/stdout' > "$HOME/out"; cat "$HOME/out"`,
			`$RUN printf '[%s]' '' '*' '$HOME' --json -- --help 'a b'`,
			`{ $RUN yes || echo $? > status; } | head -1; cat status`,
			`for end in 'exit 0' 'exit 3' 'exit 255' 'kill -KILL $$' 'kill -USR1 $$' 'kill -SEGV $$'; do
				ulimit -c 0; $RUN sh -c "$end" && echo 0 || echo $?; done`,
			`echo 'echo "$0" "$@"' > bare; chmod +x bare; $RUN ./bare a 'b c'`,
			`PATH=${PATH%%:*}:/usr/bin:/bin; : > plain; printf '#!/bin/sh\r\n' > crlf; chmod +x crlf
			for name in ./plain /tmp ./crlf ./absent no-such-command ''; do $RUN "$name" || echo "$name" $?; done`,
			`mkdir -p a b; : > a/tool; echo 'echo second' > b/tool; chmod +x b/tool; PATH=$PWD/a:b:$PATH; $RUN tool
			rm b/tool; $RUN tool || echo $?`,
		} {
			if got, want := w.Sh(script), w.Sh("RUN=env\n"+script); got != want {
				t.Errorf("%s\ngave:\n%s\nand directly:\n%s", script, got, want)
			}
		}
		// As in a shell, a directory of PATH that cannot be searched is no command.
		e2e.WantText(t, w.Sh(`mkdir -m 0 closed; PATH=$PWD/closed:$PATH; $RUN no-such-command || echo $?`), "127")
	}, "clean", "confined", "home-view", "overlay", "links")
}

func TestAPipeEndsWhenTheProgramClosesIt(t *testing.T) {
	e2e.InModes(t, func(t *testing.T, w *e2e.World, m e2e.LaunchMode) {
		argv := m.Argv("sh", "-c", "exec >&- 3>&-; read -r line")
		cmd := w.Command(argv[0], argv[1:]...)
		reader, writer, err := os.Pipe()
		e2e.Must(t, err)
		defer reader.Close()
		input, err := cmd.StdinPipe()
		e2e.Must(t, err)
		cmd.Stdout, cmd.ExtraFiles = writer, []*os.File{writer}
		e2e.Must(t, cmd.Start())
		writer.Close()
		if n, _ := reader.Read(make([]byte, 1)); n != 0 {
			t.Error("the program wrote something")
		}
		_, err = input.Write([]byte("still running\n"))
		e2e.Must(t, err)
		e2e.Must(t, cmd.Wait())
	})
}

func TestCtrlCWhileALayerSettlesEndsTheLaunch(t *testing.T) {
	e2e.InModes(t, func(t *testing.T, w *e2e.World, m e2e.LaunchMode) {
		program := w.Begin(m.Argv("sh", "-c", `trap 'exit 3' INT; echo ready; while :; do sleep 0.02; done`)...)
		e2e.WantText(t, program.Line(), "ready")
		e2e.Must(t, program.Cmd.Process.Signal(syscall.SIGINT))
		if status := program.End(); status.ExitStatus() != 3 {
			t.Errorf("a program that handled it ended with %#x", status)
		}

		program = w.Begin(m.Argv("cat")...)
		e2e.WantText(t, program.Ask("ready"), "ready")
		layer, err := lock.Wait(w.Home + "/.quarters/spaces/s")
		e2e.Must(t, err)
		program.In.Close()
		waiter := regexp.MustCompile(fmt.Sprintf(`-> FLOCK +ADVISORY +WRITE +%d `, program.Cmd.Process.Pid))
		e2e.Eventually(t, "the supervisor to wait for the layer", func() bool {
			locks, _ := os.ReadFile("/proc/locks")
			return waiter.Match(locks)
		})
		e2e.Must(t, program.Cmd.Process.Signal(syscall.SIGINT))
		e2e.Eventually(t, "the signal to arrive", func() bool {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", program.Cmd.Process.Pid))
			return strings.Contains(string(status), "ShdPnd:\t0000000000000000")
		})
		layer.Release()
		if status := program.End(); status.Signal() != syscall.SIGINT {
			t.Errorf("it ended with %#x", status)
		}
	}, "overlay", "links")
}

func TestAJobWithNoTerminalStopsAndGoesOn(t *testing.T) {
	e2e.InModes(t, func(t *testing.T, w *e2e.World, m e2e.LaunchMode) {
		job := beginJob(w, m.Argv("sh", "-c", "echo ready; exec cat")...)
		defer job.End()
		e2e.WantText(t, job.Line(), "ready")
		for range 3 {
			e2e.Must(t, job.Cmd.Process.Signal(syscall.SIGTSTP))
			stop := stopSignal(job)
			e2e.Must(t, job.Cmd.Process.Signal(syscall.SIGCONT))
			e2e.WantText(t, job.Ask(stop.String()), syscall.SIGTSTP.String())
		}
	})
}

// After fg, the program can be stopped again before its supervisor has run at all.
func TestASupervisorThatWakesLateKeepsTheNextStop(t *testing.T) {
	e2e.InModes(t, func(t *testing.T, w *e2e.World, m e2e.LaunchMode) {
		job := beginJob(w, m.Argv("sh", "-c", "echo $$; exec cat")...)
		defer job.End()
		program, err := strconv.Atoi(job.Line())
		e2e.Must(t, err)
		e2e.Must(t, syscall.Kill(program, syscall.SIGTSTP))
		stopSignal(job)

		e2e.Must(t, syscall.Kill(program, syscall.SIGCONT))
		e2e.WantText(t, job.Ask("awake"), "awake")
		e2e.Must(t, syscall.Kill(program, syscall.SIGTTIN))
		e2e.Must(t, job.Cmd.Process.Signal(syscall.SIGCONT))
		e2e.WantText(t, stopSignal(job).String(), syscall.SIGTTIN.String())

		e2e.Must(t, job.Cmd.Process.Signal(syscall.SIGCONT))
		e2e.WantText(t, job.Ask("awake again"), "awake again")
	}, "clean", "overlay")
}

// beginJob starts a program in a process group of its own. In a session of its own, TSTP would stop nothing.
func beginJob(w *e2e.World, argv ...string) *e2e.Running {
	w.T.Helper()
	cmd := w.Command(argv[0], argv[1:]...)
	cmd.SysProcAttr.Setpgid = true
	return w.Start(cmd)
}

// stopSignal waits for the job to stop, as a shell does.
func stopSignal(job *e2e.Running) syscall.Signal {
	job.T.Helper()
	var status syscall.WaitStatus
	e2e.Eventually(job.T, "the job to stop", func() bool {
		pid, err := syscall.Wait4(job.Cmd.Process.Pid, &status, syscall.WUNTRACED|syscall.WNOHANG, nil)
		e2e.Must(job.T, err)
		return pid != 0
	})
	return status.StopSignal()
}
