package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// smallDisks mount a file system with few blocks and few inodes over the home of a guest.
var smallDisks = map[string]string{
	"tmpfs": `mount -t tmpfs -o size=6m,nr_inodes=1500 tmpfs "$HOME"`,
	"ext4":  `truncate -s 12M disk; mkfs.ext4 -q -m 0 -N 1500 -I 256 disk; mount -o loop disk "$HOME"; rmdir "$HOME/lost+found"`,
}

// onSmallDisks runs a test on each backend and file system, in a home with a layered space.
func onSmallDisks(t *testing.T, test func(t *testing.T, w *world)) {
	for _, backend := range backends() {
		for kind, mount := range smallDisks {
			t.Run(backend+"-"+kind, func(t *testing.T) {
				t.Parallel()
				need(t, "mkfs.ext4")
				w := newGuestWorld(t)
				root := *w
				root.user = nil
				if got := root.finish(root.command("sh", "-ec", mount+`; chown guest: "$HOME"; chmod 700 "$HOME"`)); got.code != 0 {
					lacking(t, "cannot mount: "+got.stderr)
				}
				t.Cleanup(func() { root.sh(`umount -l "$HOME"`) })
				w.sh(livedInHome + `; quarters create agent --layer; echo 'backend = "` + backend + `"' >.quarters/spaces/agent/settings.toml`)
				test(t, w)
			})
		}
	}
}

// These take the last block and the last inode, in the current directory.
const (
	fillBlocks = `cat /dev/zero 2>/dev/null >>filler || :; sync -f .; while printf %1024s . 2>/dev/null >>filler; do :; done`
	fillInodes = `i=0; while true 2>/dev/null >>"empty-file-with-a-long-name-$i"; do i=$((i+1)); done`
)

func TestARunThatFillsTheDiskCanBeDiscarded(t *testing.T) {
	t.Parallel()
	for name, fill := range map[string]string{
		"a new file":      `cd; mkdir new; cd new; ` + fillBlocks,
		"an edited file":  `cd; cat /dev/zero 2>/dev/null >>.config/app/conf || :`,
		"inodes and more": `cd; mkdir new; cd new; : >filler; ` + fillInodes + `; ` + fillBlocks + `; chmod 555 .`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			onSmallDisks(t, func(t *testing.T, w *world) {
				before := w.realTree()
				// ext4 may find a last block or two once the program has ended.
				if said := w.exits(0, "exec", layerSpace, "--", "sh", "-ec", everyKindOfEdit+"; "+fill).stderr; strings.Contains(fill, fillBlocks) {
					wantMentions(t, said, "discard some to make room")
				}
				wantMentions(t, w.review("list"), ".zshrc", ".config/old")
				wantMentions(t, w.review("diff", ".zshrc"), "+twenty")
				w.ok("status")
				w.review("discard", "--all")
				w.wantWaiting()
				sameTree(t, "the real home", before, w.realTree())
				wantText(t, w.in(layerSpace, `cd; seq 100000 >room; cat .config/app/conf .config/again/a .config/old/deep/b`), "old\nold\nold")
			})
		})
	}
}

// Here a discard frees nothing, and what little it leaves is taken before the next.
func TestChangesAreDiscardedOneByOneOnADiskThatStaysFull(t *testing.T) {
	t.Parallel()
	onSmallDisks(t, func(t *testing.T, w *world) {
		w.in(layerSpace, everyKindOfEdit+"; "+agentsEdits)
		waiting := len(w.waiting())
		w.sh(`mkdir ~/host`)
		for i, path := range []string{".zshrc", ".config/old", ".config/tree", ".config/shut/a", ".config/was-file"} {
			w.sh(fmt.Sprintf(`cd ~/host; : >>filler; %s; %s`, strings.Replace(fillInodes, "$i", fmt.Sprint(i, "-$i"), 1), fillBlocks))
			w.review("discard", path)
			if now := w.waiting(); len(now) >= waiting || strings.Contains(fmt.Sprint(now), "~/"+path) {
				t.Fatalf("after discarding %s, these wait: %v", path, now)
			}
			waiting = len(w.waiting())
		}
		w.sh(`rm -r ~/host`)
		w.review("apply", "--all")
		wantText(t, w.sh(`cd; grep -c twenty .zshrc || :; cd .config; cat old/deep/b shut/a was-file app/conf again/b; ls again`), "0\nold\nold\nold\nnew\nnew\nb")
	})
}

func TestSplittingADeletionOnAFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	onSmallDisks(t, func(t *testing.T, w *world) {
		w.sh(`cd ~/.config/old; touch $(seq 30)`)
		w.in(layerSpace, `rm -r ~/.config/old`)
		w.sh(`mkdir ~/host; cd ~/host; ` + fillInodes)
		// What goes on waiting would need inodes.
		wantMentions(t, w.exits(8, "home", layerSpace, "discard", ".config/old/1").stderr, "discard all of that directory")
		wantMentions(t, w.review("list"), ".config/old")
		w.sh(`rm -r ~/host`)
		w.review("discard", ".config/old/1")
		w.review("apply", "--all")
		wantText(t, w.sh(`ls ~/.config/old`), "1")
	})
}

func TestTheManagerDiscardsOnAFullDisk(t *testing.T) {
	t.Parallel()
	onSmallDisks(t, func(t *testing.T, w *world) {
		w.in(layerSpace, `cd; `+fillBlocks)
		term := w.manager(100, 30)
		term.step("2", "[ ] + ~/filler")
		term.step("d", "Discard")
		term.step("y", "Discarded")
		if _, err := os.Lstat(w.home + "/.quarters/spaces/agent/home/filler"); !os.IsNotExist(err) {
			t.Errorf("the file is still there: %v", err)
		}
	})
}
