package e2e

import "testing"

// smallDisks mount a file system with few blocks and few inodes over the home of a guest.
var smallDisks = map[string]string{
	"tmpfs": `mount -t tmpfs -o size=6m,nr_inodes=1500 tmpfs "$HOME"`,
	"ext4":  `truncate -s 12M disk; mkfs.ext4 -q -m 0 -N 1500 -I 256 disk; mount -o loop disk "$HOME"; rmdir "$HOME/lost+found"`,
}

// OnSmallDisks runs a test on each backend and file system, in a home with a layered space.
func OnSmallDisks(t *testing.T, test func(t *testing.T, w *World)) {
	for _, backend := range Backends() {
		for kind, mount := range smallDisks {
			t.Run(backend+"-"+kind, func(t *testing.T) {
				t.Parallel()
				Need(t, "mkfs.ext4")
				w := NewGuestWorld(t)
				root := *w
				root.User = nil
				if got := root.Finish(root.Command("sh", "-ec", mount+`; chown guest: "$HOME"; chmod 700 "$HOME"`)); got.Code != 0 {
					Lacking(t, "cannot mount: "+got.Stderr)
				}
				t.Cleanup(func() { root.Sh(`umount -l "$HOME"`) })
				w.Sh(LivedInHome + `; quarters create agent --layer; echo 'backend = "` + backend + `"' >.quarters/spaces/agent/settings.toml`)
				test(t, w)
			})
		}
	}
}

// These take the last block and the last inode, in the current directory.
const (
	FillBlocks = `cat /dev/zero 2>/dev/null >>filler || :; sync -f .; while printf %1024s . 2>/dev/null >>filler; do :; done`
	FillInodes = `i=0; while true 2>/dev/null >>"empty-file-with-a-long-name-$i"; do i=$((i+1)); done`
)
