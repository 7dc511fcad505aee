package manager

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"example.com/quarters/cmd/e2e"
)

// withSpaces fills a store with copies of one space's manifest, which is all that a listing reads.
func withSpaces(b *testing.B, count int) *e2e.World {
	w := e2e.NewWorld(b)
	w.OK("create", "s00000")
	manifest := w.Read(".quarters/spaces/s00000/.quarters.json")
	for i := 1; i < count; i++ {
		name := fmt.Sprintf("s%05d", i)
		root := w.Home + "/.quarters/spaces/" + name
		e2e.Must(b, os.MkdirAll(root+"/home", 0o700))
		e2e.Must(b, os.WriteFile(root+"/.active", nil, 0o600))
		e2e.Must(b, os.WriteFile(root+"/.quarters.json", []byte(strings.Replace(manifest, "s00000", name, 1)), 0o600))
	}
	b.Cleanup(func() { e2e.Must(b, os.RemoveAll(w.Home+"/.quarters")) }) // before each of them is stopped
	return w
}

// untilShown times quarters from its start until it has written some text to a terminal.
func untilShown(w *e2e.World, text string, args ...string) time.Duration {
	cmd, start := w.Command(e2e.Binary, args...), time.Now()
	screen, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 120, Rows: 40})
	e2e.Must(w.T, err)
	var written []byte
	for chunk := make([]byte, 1<<16); !bytes.Contains(written, []byte(text)); {
		n, err := screen.Read(chunk)
		e2e.Must(w.T, err)
		written = append(written[max(len(written)-len(text), 0):], chunk[:n]...)
	}
	took := time.Since(start)
	_, _, _ = cmd.Process.Kill(), cmd.Wait(), screen.Close()
	return took
}

func BenchmarkManagerFirstFrame(b *testing.B) {
	for _, count := range []int{10, 10_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			w := withSpaces(b, count)
			var frame, list time.Duration
			for b.Loop() {
				frame += untilShown(w, "quit")
				list += untilShown(w, fmt.Sprintf("s%05d", count-1), "list")
			}
			b.ReportMetric(float64(frame)/float64(b.N), "ns/op")
			b.ReportMetric(float64(frame)/float64(list), "×list")
		})
	}
}
