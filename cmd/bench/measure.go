package main

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/creack/pty"
)

// trial is one thing to time.
type trial struct {
	words  []string
	before string // a script that sets each round up, untimed
	// until, if set, runs the command on a terminal and stops the clock when that text is drawn.
	until string
	keys  string // typed once the first frame is there; the clock then starts anew
	fails bool   // its status may be 1, as that of diff is
}

func run(line string) trial              { return trial{words: strings.Fields(line)} }
func script(text string) trial           { return trial{words: []string{"sh", "-ec", text}} }
func (t trial) after(setUp string) trial { t.before = setUp; return t }

// sample is the median time of a trial, and its largest resident size.
type sample struct {
	time time.Duration
	mib  float64
}

// turns runs the trials one after the other, round after round, so that drift hits them all alike.
func (b *bench) turns(rounds int, trials ...trial) []sample {
	times, samples := make([][]time.Duration, len(trials)), make([]sample, len(trials))
	warmUp := min(rounds/3, 10)
	for round := range warmUp + rounds {
		for i, t := range trials {
			if got := b.once(t); round >= warmUp {
				times[i], samples[i].mib = append(times[i], got.time), max(samples[i].mib, got.mib)
			}
		}
	}
	for i := range samples {
		slices.Sort(times[i])
		samples[i].time = times[i][rounds/2]
	}
	return samples
}

func (b *bench) once(t trial) (got sample) {
	if t.before != "" {
		b.sh(t.before)
	}
	cmd := b.command(t.words...)
	if t.until != "" {
		got.time = onTerminal(cmd, t)
	} else {
		// Output goes to a file: some programs skip work when it is /dev/null.
		output, err := os.Create(b.root + "/output")
		check(err)
		defer output.Close()
		cmd.Stdout, cmd.Stderr = output, output
		start := time.Now()
		err = cmd.Run()
		got.time = time.Since(start)
		if err != nil && (!t.fails || cmd.ProcessState.ExitCode() != 1) {
			said, _ := os.ReadFile(output.Name())
			log.Panicf("%.80q: %v\n%.2000s", t.words, err, said)
		}
	}
	got.mib = float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	return got
}

func onTerminal(cmd *exec.Cmd, t trial) time.Duration {
	start := time.Now()
	terminal := openTerminal(cmd)
	defer terminal.Close()
	if t.keys != "" {
		awaitText(terminal, "NAME")
		start = time.Now()
		_, err := terminal.WriteString(t.keys)
		check(err)
	}
	awaitText(terminal, t.until)
	took := time.Since(start)
	quit(cmd, terminal)
	return took
}

func openTerminal(cmd *exec.Cmd) *os.File {
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 120, Rows: 40})
	check(err)
	return terminal
}

func quit(cmd *exec.Cmd, terminal *os.File) {
	check(cmd.Process.Signal(syscall.SIGTERM))
	_, _ = io.Copy(io.Discard, terminal)
	_ = cmd.Wait()
}

func awaitText(terminal *os.File, text string) {
	giveUp := time.AfterFunc(2*time.Minute, func() { log.Panicf("the screen never showed %q", text) })
	defer giveUp.Stop()
	var seen []byte
	for chunk := make([]byte, 64<<10); !bytes.Contains(seen, []byte(text)); {
		n, err := terminal.Read(chunk)
		check(err)
		seen = append(seen, chunk[:n]...)
	}
}

func (b *bench) atMost(label string, ours, peer sample, target float64) {
	ratio := float64(ours.time) / float64(peer.time)
	b.row(label, short(ours.time), short(peer.time), fmt.Sprintf("%.2f×", ratio), fmt.Sprintf("≤ %.3g×", target), ratio <= target)
}

func (b *bench) faster(label string, ours, peer sample, target float64) {
	ratio := float64(peer.time) / float64(ours.time)
	b.row(label, short(ours.time), short(peer.time), fmt.Sprintf("%.1f× faster", ratio), fmt.Sprintf("≥ %g×", target), ratio >= target)
}

// beside prints a ratio that has no target, and explains one that has.
func (b *bench) beside(label string, ours, peer sample) {
	fmt.Printf("  %-52s %10s %10s %13.2f×\n", label, short(ours.time), short(peer.time), float64(ours.time)/float64(peer.time))
}

func (b *bench) within(label string, ours sample, limit time.Duration) {
	b.row(label, short(ours.time), "", "", "≤ "+limit.String(), ours.time <= limit)
}

func (b *bench) memory(label string, mib, limit float64) {
	b.row(label, fmt.Sprintf("%.1f MiB", mib), "", "", fmt.Sprintf("≤ %g MiB", limit), mib <= limit)
}

func (b *bench) row(label, ours, peer, ratio, target string, met bool) {
	verdict := "ok"
	if !met {
		verdict = "MISSED"
		b.missed++
	}
	fmt.Printf("  %-52s %10s %10s %14s  %-10s %s\n", label, ours, peer, ratio, target, verdict)
}

func short(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.2f ms", d.Seconds()*1000)
}
