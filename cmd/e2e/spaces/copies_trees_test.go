package spaces

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/quarters/cmd/e2e"
	"example.com/quarters/platform/disk"
)

// growTree makes a random tree with all that a copy must keep.
func growTree(t *testing.T, root string, seed uint64) {
	t.Helper()
	r := rand.New(rand.NewPCG(seed, 7))
	names := []string{"plain", "two words", "new\nline", "é", "-rf", "a=b", "GNU_sparse.map", "Cargo.lock", ".cache", `back\slash`, strings.Repeat("long", 60)}
	if runtime.GOOS == "linux" {
		names = append(names, "bad\xff\xfe")
	}
	e2e.Must(t, os.Mkdir(root, 0o700))
	dirs, files, all := []string{root}, []string{}, []string{}
	for i := range 120 {
		path := fmt.Sprintf("%s/%s%d", dirs[r.IntN(len(dirs))], names[r.IntN(len(names))], i)
		switch kind := r.IntN(10); {
		case kind < 2 && len(path) < 600:
			e2e.Must(t, os.Mkdir(path, 0o700))
			dirs = append(dirs, path)
		case kind == 2:
			e2e.Must(t, os.Symlink([]string{"..", "/etc/passwd", "nowhere\xff", strings.Repeat("far/", 60)}[r.IntN(4)], path))
		case kind == 3 && len(files) > 0:
			e2e.Must(t, os.Link(files[r.IntN(len(files))], path))
		default:
			growFile(t, r, path)
			files = append(files, path)
		}
		all = append(all, path)
	}
	for _, path := range append(files, dirs[1:]...) {
		if r.IntN(3) == 0 {
			e2e.Must(t, unix.Setxattr(path, []string{"user.a", "user.b=%3D"}[r.IntN(2)], []byte("\x00\xff\nvalue")[:r.IntN(8)], 0))
		}
		modes := []os.FileMode{0o400, 0o444, 0o600, 0o644, 0o666, 0o755, 0o777}
		if disk.IsDir(path) {
			modes = []os.FileMode{0o500, 0o555, 0o700, 0o755, 0o777 | os.ModeSticky}
		}
		e2e.Must(t, os.Chmod(path, modes[r.IntN(len(modes))]))
		if r.IntN(20) == 0 && runtime.GOOS == "linux" {
			e2e.Must(t, exec.Command("setfacl", "-m", map[bool]string{true: "d:u:4242:rx", false: "u:4242:r"}[disk.IsDir(path)], path).Run())
		}
	}
	for _, path := range all {
		at := unix.Timespec{Sec: r.Int64N(1<<32) - 1<<20, Nsec: r.Int64N(1e9)}
		e2e.Must(t, unix.UtimesNanoAt(unix.AT_FDCWD, path, []unix.Timespec{at, at}, unix.AT_SYMLINK_NOFOLLOW))
	}
}

func growFile(t *testing.T, r *rand.Rand, path string) {
	t.Helper()
	file, err := os.Create(path)
	e2e.Must(t, err)
	defer file.Close()
	at, gaps := int64(0), []int64{0, 0, 1 << 16, 1 << 33}
	if runtime.GOOS != "linux" {
		gaps[3] = 1 << 20 // there, holes are read as zeros
	}
	for range r.IntN(4) {
		data := make([]byte, []int{1, 512, 4096, 5000, 300_000}[r.IntN(5)])
		for i := range len(data) * r.IntN(2) { // zeros that were written are no hole
			data[i] = byte(r.Uint32())
		}
		at += gaps[r.IntN(4)]
		_, err := file.WriteAt(data, at)
		e2e.Must(t, err)
		at += int64(len(data))
	}
	e2e.Must(t, file.Truncate(at+[]int64{0, 0, 0, 1 << 20}[r.IntN(4)]))
}

func checkCopiesOfATree(t *testing.T, w copyWorld, seed uint64) {
	t.Helper()
	growTree(t, w.homeOf("src")+"/tree", seed)
	want := portraitOf(t, w.homeOf("src"))
	for _, name := range w.everyCopy() {
		want.check(t, w.homeOf(name))
	}
	w.OK("snapshot", "create", "src", "first")
	w.OK("snapshot", "create", "src", "second")
	want.check(t, w.homeOf("src"))

	e2e.Must(t, disk.RemoveTree(w.homeOf("src")+"/tree"))
	growTree(t, w.homeOf("src")+"/tree", seed+100)
	later := portraitOf(t, w.homeOf("src"))
	w.OK("snapshot", "rm", "src", "first")
	var restored struct {
		SavedAs string `json:"saved_as"`
	}
	w.Decode(&restored, "snapshot", "restore", "src", "second")
	want.check(t, w.homeOf("src"))
	w.OK("snapshot", "rm", "src", "second")
	w.OK("snapshot", "restore", "src", restored.SavedAs)
	later.check(t, w.homeOf("src"))
}

func TestCopiesOfRandomTreesAreExact(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "linux" {
		e2e.Need(t, "setfacl")
	}
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			checkCopiesOfATree(t, newCopyWorld(t), seed)
		})
	}
}

func TestTarOpensAnExport(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "tar", "zstd", "setfacl")
	w := newCopyWorld(t)
	growTree(t, w.homeOf("src")+"/tree", 9)
	w.In("src", "chmod -R u+w ~/tree") // GNU tar cannot give attributes to a read-only file
	w.OK("export", "src", "src.tar.zst")
	w.Sh("tar --xattrs --xattrs-include='*' --delay-directory-restore -xpf src.tar.zst")
	portraitOf(t, w.homeOf("src")+"/tree").check(t, w.Dir+"/home/tree")
}

func TestCopiesShareBlocksOnBtrfs(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "mkfs.btrfs", "btrfs", "setfacl")
	w := mountedCopyWorld(t, "truncate -s 512M image; mkfs.btrfs -q image; mount -o loop image mnt")
	checkCopiesOfATree(t, w, 5)
	w.In("src", "head -c 30000000 /dev/urandom > ~/large")
	w.OK("clone", "src", "twin")
	w.OK("snapshot", "create", "src", "large")
	for _, find := range []string{"spaces/twin/home -name large", "spaces/src/snapshots -size 30000000c"} {
		usage := strings.Fields(w.Sh("btrfs filesystem du --raw $(find mnt/store/" + find + ") | tail -1"))
		if total, exclusive := usage[0], usage[1]; total == "0" || exclusive != "0" {
			t.Errorf("%s has %s bytes, of which %s are its own", find, total, exclusive)
		}
	}
}

func TestCopiesOfAWideDirectory(t *testing.T) {
	t.Parallel()
	w := newCopyWorld(t)
	// Hard links make it wide without the cost of as many inodes.
	const entries, linksEach = 100_000, 1000
	wide := w.homeOf("src") + "/wide/"
	e2e.Must(t, os.Mkdir(wide, 0o700))
	for i := range entries {
		if first := fmt.Sprint(wide, i-i%linksEach); i%linksEach == 0 {
			e2e.Must(t, os.WriteFile(first, []byte("x"), 0o600))
		} else {
			e2e.Must(t, os.Link(first, fmt.Sprint(wide, i)))
		}
	}
	w.OK("clone", "src", "twin")
	w.OK("snapshot", "create", "twin", "s")
	var verified struct{ Entries int }
	w.Decode(&verified, "snapshot", "verify", "twin", "s")
	if verified.Entries < entries {
		t.Errorf("a snapshot of the clone has %d entries", verified.Entries)
	}
}

func TestCopiesOfDeepTrees(t *testing.T) {
	t.Parallel()
	w := newCopyWorld(t)
	home, err := os.OpenRoot(w.homeOf("src"))
	e2e.Must(t, err)
	defer home.Close()
	// As long as a path can be below the home, and so too long to be named from the root.
	deep := strings.Repeat("dddddddd/", (unix.PathMax-4)/9) + "f"
	e2e.Must(t, home.MkdirAll(deep[:len(deep)-1], 0o700))
	e2e.Must(t, home.WriteFile(deep, []byte("bottom"), 0o600))
	w.OK("snapshot", "create", "src", "s")
	w.OK("snapshot", "restore", "src", "s")
	for _, name := range append(w.everyBareCopy(), "src") {
		if got := w.Sh("cd " + w.homeOf(name) + "; cat " + deep); got != "bottom" {
			t.Errorf("%s holds %q", name, got)
		}
	}
	w.Sh("cd " + w.homeOf("src") + "; mkdir " + strings.Repeat("e", 20) + "; mv dddddddd e*")
	e2e.WantMentions(t, w.Exits(8, "clone", "src", "deeper").Stderr, "eeee/dddddddd", "longer than")
}
