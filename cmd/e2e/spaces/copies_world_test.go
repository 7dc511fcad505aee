package spaces

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"filippo.io/age"
	"golang.org/x/sys/unix"

	"example.com/quarters/cmd/e2e"
	"example.com/quarters/platform/disk"
)

// copyWorld is a world with a clean space named src, and an age key in key.txt.
type copyWorld struct {
	*e2e.World
	store, recipient string
}

func newCopyWorld(t *testing.T) copyWorld {
	t.Helper()
	w := e2e.NewWorld(t)
	return copyWorldAt(w, w.Home+"/.quarters")
}

func copyWorldAt(w *e2e.World, store string) copyWorld {
	w.T.Helper()
	w.Env = append(w.Env, "QUARTERS_ROOT="+store)
	key, err := age.GenerateX25519Identity() //nolint:staticcheck // the classic kind must keep working
	e2e.Must(w.T, err)
	e2e.Must(w.T, os.WriteFile(w.Dir+"/key.txt", []byte(key.String()+"\n"), 0o600))
	w.OK("create", "src")
	return copyWorld{w, store, key.Recipient().String()}
}

// mountedCopyWorld has its store on a file system of its own, which script mounts at ./mnt.
func mountedCopyWorld(t *testing.T, script string) copyWorld {
	t.Helper()
	if os.Getuid() != 0 || runtime.GOOS != "linux" {
		t.Skip("mounting needs root on Linux; the run as root covers this")
	}
	w := e2e.NewWorld(t)
	if got := w.Finish(w.Command("sh", "-ec", "mkdir mnt; "+script)); got.Code != 0 {
		e2e.Lacking(t, "cannot mount: "+got.Stderr)
	}
	t.Cleanup(func() { w.Sh("umount -l mnt") })
	return copyWorldAt(w, w.Dir+"/mnt/store")
}

func (w copyWorld) homeOf(space string) string { return w.store + "/spaces/" + space + "/home" }

// everyCopy copies src in each way, credentials included, and returns the names of the new spaces.
func (w copyWorld) everyCopy() []string {
	w.T.Helper()
	w.OK("clone", "src", "cloned", "--with-credentials")
	w.OK("template", "save", "src", "base", "--with-credentials")
	w.OK("create", "templated", "--from", "base")
	w.OK("export", "src", "src.age", "--with-credentials", "--recipient", w.recipient)
	w.OK("import", "src.age", "imported", "--identity", "key.txt")
	return []string{"cloned", "templated", "imported"}
}

// everyBareCopy is everyCopy under the default policy.
func (w copyWorld) everyBareCopy() []string {
	w.T.Helper()
	w.OK("clone", "src", "bare-clone")
	w.OK("template", "save", "src", "bare")
	w.OK("create", "bare-template", "--from", "bare")
	w.Sh("quarters export src - | quarters import - bare-import")
	return []string{"bare-clone", "bare-template", "bare-import"}
}

// portrait is all that a copy must keep of a tree, by path.
type portrait map[string]string

func portraitOf(t testing.TB, root string) portrait {
	t.Helper()
	all, firstName := portrait{}, map[uint64]string{}
	e2e.Must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		e2e.Must(t, err)
		info, err := entry.Info()
		e2e.Must(t, err)
		attributes, err := disk.ReadAttributes(path)
		e2e.Must(t, err)
		name, inode := strings.TrimPrefix(path, root), disk.Raw(info).Ino
		if firstName[inode] == "" {
			firstName[inode] = name
		}
		target, _ := os.Readlink(path)
		all[name] = fmt.Sprintf("%v %v %q %q %q", info.Mode(), info.ModTime().UTC(), attributes, target, firstName[inode])
		if info.Mode().IsRegular() {
			all[name] += contentsAndHoles(t, path, info.Size())
		}
		return nil
	}))
	return all
}

func contentsAndHoles(t testing.TB, path string, size int64) string {
	t.Helper()
	if runtime.GOOS != "linux" { // where holes may be filled
		data, err := os.ReadFile(path)
		e2e.Must(t, err)
		return fmt.Sprintf(" size %d %.6x", size, sha256.Sum256(data))
	}
	file, err := os.Open(path)
	e2e.Must(t, err)
	defer file.Close()
	text := fmt.Sprint(" size ", size)
	for end := int64(0); ; {
		start, err := file.Seek(end, unix.SEEK_DATA)
		if err != nil {
			return text
		}
		end, err = file.Seek(start, unix.SEEK_HOLE)
		e2e.Must(t, err)
		data := make([]byte, end-start)
		_, err = file.ReadAt(data, start)
		e2e.Must(t, err)
		text += fmt.Sprintf(" %d-%d:%.6x", start, end, sha256.Sum256(data))
	}
}

func (want portrait) check(t testing.TB, root string) {
	t.Helper()
	got := portraitOf(t, root)
	for _, name := range slices.Sorted(maps.Keys(want)) {
		if got[name] != want[name] {
			t.Fatalf("%s%q\n is %s\nnot %s", root, name, got[name], want[name])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("%s has %d entries, want %d", root, len(got), len(want))
	}
}
