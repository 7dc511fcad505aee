package layers

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestARunThatFillsTheDiskCanBeDiscarded(t *testing.T) {
	t.Parallel()
	for name, fill := range map[string]string{
		"a new file":      `cd; mkdir new; cd new; ` + e2e.FillBlocks,
		"an edited file":  `cd; cat /dev/zero 2>/dev/null >>.config/app/conf || :`,
		"inodes and more": `cd; mkdir new; cd new; : >filler; ` + e2e.FillInodes + `; ` + e2e.FillBlocks + `; chmod 555 .`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e2e.OnSmallDisks(t, func(t *testing.T, w *e2e.World) {
				before := realTree(w)
				// ext4 may find a last block or two once the program has ended.
				if said := w.Exits(0, "exec", e2e.LayerSpace, "--", "sh", "-ec", e2e.EveryKindOfEdit+"; "+fill).Stderr; strings.Contains(fill, e2e.FillBlocks) {
					e2e.WantMentions(t, said, "discard some to make room")
				}
				e2e.WantMentions(t, w.Review("list"), ".zshrc", ".config/old")
				e2e.WantMentions(t, w.Review("diff", ".zshrc"), "+twenty")
				w.OK("status")
				w.Review("discard", "--all")
				w.WantWaiting()
				e2e.SameTree(t, "the real home", before, realTree(w))
				e2e.WantText(t, w.In(e2e.LayerSpace, `cd; seq 100000 >room; cat .config/app/conf .config/again/a .config/old/deep/b`), "old\nold\nold")
			})
		})
	}
}

// Here a discard frees nothing, and what little it leaves is taken before the next.
func TestChangesAreDiscardedOneByOneOnADiskThatStaysFull(t *testing.T) {
	t.Parallel()
	e2e.OnSmallDisks(t, func(t *testing.T, w *e2e.World) {
		w.In(e2e.LayerSpace, e2e.EveryKindOfEdit+"; "+e2e.AgentsEdits)
		waiting := len(w.Waiting())
		w.Sh(`mkdir ~/host`)
		for i, path := range []string{".zshrc", ".config/old", ".config/tree", ".config/shut/a", ".config/was-file"} {
			w.Sh(fmt.Sprintf(`cd ~/host; : >>filler; %s; %s`, strings.Replace(e2e.FillInodes, "$i", fmt.Sprint(i, "-$i"), 1), e2e.FillBlocks))
			w.Review("discard", path)
			if now := w.Waiting(); len(now) >= waiting || strings.Contains(fmt.Sprint(now), "~/"+path) {
				t.Fatalf("after discarding %s, these wait: %v", path, now)
			}
			waiting = len(w.Waiting())
		}
		w.Sh(`rm -r ~/host`)
		w.Review("apply", "--all")
		e2e.WantText(t, w.Sh(`cd; grep -c twenty .zshrc || :; cd .config; cat old/deep/b shut/a was-file app/conf again/b; ls again`), "0\nold\nold\nold\nnew\nnew\nb")
	})
}

func TestSplittingADeletionOnAFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	e2e.OnSmallDisks(t, func(t *testing.T, w *e2e.World) {
		w.Sh(`cd ~/.config/old; touch $(seq 30)`)
		w.In(e2e.LayerSpace, `rm -r ~/.config/old`)
		w.Sh(`mkdir ~/host; cd ~/host; ` + e2e.FillInodes)
		// What goes on waiting would need inodes.
		e2e.WantMentions(t, w.Exits(8, "home", e2e.LayerSpace, "discard", ".config/old/1").Stderr, "discard all of that directory")
		e2e.WantMentions(t, w.Review("list"), ".config/old")
		w.Sh(`rm -r ~/host`)
		w.Review("discard", ".config/old/1")
		w.Review("apply", "--all")
		e2e.WantText(t, w.Sh(`ls ~/.config/old`), "1")
	})
}

func TestTheManagerDiscardsOnAFullDisk(t *testing.T) {
	t.Parallel()
	e2e.OnSmallDisks(t, func(t *testing.T, w *e2e.World) {
		w.In(e2e.LayerSpace, `cd; `+e2e.FillBlocks)
		term := w.Manager(100, 30)
		term.Step("2", "[ ] + ~/filler")
		term.Step("d", "Discard")
		term.Step("y", "Discarded")
		if _, err := os.Lstat(w.Home + "/.quarters/spaces/agent/home/filler"); !os.IsNotExist(err) {
			t.Errorf("the file is still there: %v", err)
		}
	})
}
