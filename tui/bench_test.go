package tui

import (
	"fmt"
	"testing"

	"example.com/quarters/core/space"
	"example.com/quarters/core/status"
)

// pressing times a key with its frame, on a screen that even ten rows fill.
func pressing(b *testing.B, d *driver) {
	d.resize(120, 14)
	keys := []string{"j", "j", "j", "j", "k", "k", "k", "k"}
	for i := 0; b.Loop(); i++ {
		d.press(keys[i%len(keys)])
	}
}

func BenchmarkKeyInSpaces(b *testing.B) {
	for _, count := range []int{10, 10_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			d := newDriver(b)
			d.open()
			for i := range count {
				sp := d.store.At(fmt.Sprintf("space-%05d", i))
				sp.Manifest = space.NewManifest(sp.Name, space.Clean, "/bin/sh")
				d.model.desk.Spaces = append(d.model.desk.Spaces, status.Space{Listed: space.Listed{Space: sp}})
			}
			d.model.desk.Revision++
			pressing(b, d)
		})
	}
}

func BenchmarkKeyInQueue(b *testing.B) {
	for _, count := range []int{10, 10_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			d := newDriver(b)
			d.create("agent", space.Layered)
			d.in("agent", fmt.Sprintf("for n in $(seq %d); do echo $n > .file$n; done", count))
			d.open()
			d.press("2")
			d.expect(fmt.Sprintf("Review (%d)", count))
			pressing(b, d)
		})
	}
}

func BenchmarkKeyInDiff(b *testing.B) {
	for _, count := range []int{20, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			d := newDriver(b)
			d.create("agent", space.Layered)
			d.in("agent", fmt.Sprintf("seq -f 'export SETTING_%%06g=value' %d > .settings", count))
			d.open()
			d.press("2", "tab", "G", "k", "k", "k", "k")
			d.expect(fmt.Sprintf("SETTING_%06d", count-4))
			pressing(b, d)
		})
	}
}
