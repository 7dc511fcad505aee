package dotfiles

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/skeleton"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/lock"
)

const (
	recordVersion = 1
	// The record is in the home, so that a clone, an export or a snapshot has the one that fits its files.
	recordName = ownDir + "/dotfiles.json"
)

// record says what Quarters last wrote, by which it knows a copy that the space has edited.
type record struct {
	statefile.Header
	Digests map[statefile.Name]string `json:"files"`
	// Pending is what a pass is about to write. Without it, a copy that a killed pass made would seem edited.
	Pending map[statefile.Name]string `json:"pending,omitempty"`
}

// installer writes only through a Root, so that no link of the space's leads a write out of it.
type installer struct {
	root    *os.Root
	earlier record
	written []string
}

func newInstaller(sp space.Space) (in *installer, err error) {
	in = &installer{}
	// With a damaged record every copy that differs counts as edited, which loses nothing.
	if _, err := statefile.Load(sp.Home()+"/"+recordName, recordVersion, &in.earlier); fault.Is(err, fault.Unsupported) {
		return nil, err
	}
	if in.root, err = os.OpenRoot(sp.Home()); err != nil {
		return nil, err
	}
	if in.earlier.Digests == nil {
		in.earlier.Digests = map[statefile.Name]string{}
	}
	for key, pending := range in.earlier.Pending {
		if f, isFile := in.current(string(key)); isFile && digest(withoutBlock(f.data)) == pending {
			in.earlier.Digests[key] = pending
		}
	}
	return in, nil
}

// install makes the home hold the files, and lists those that an edit in the space keeps out.
func install(sp space.Space, files map[string]file, dirs []string) (edited []string, err error) {
	in, err := newInstaller(sp)
	if err != nil {
		return nil, err
	}
	defer in.root.Close()
	now := record{Digests: map[statefile.Name]string{}}
	for name, f := range files {
		now.Digests[statefile.Name(name)] = digest(f.data)
	}
	if err := in.announce(now); err != nil {
		return nil, err
	}
	if err := in.removeAllBut(files); err != nil {
		return nil, err
	}
	for _, dir := range dirs {
		_ = in.root.MkdirAll(dir, 0o700) // the space may have a file, or a link out, in its way
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		inStep, err := in.put(name, files[name])
		if err != nil {
			return nil, err
		}
		if key := statefile.Name(name); !inStep && in.earlier.Digests[key] != now.Digests[key] {
			edited = append(edited, name)
		}
	}
	return edited, in.finish(sp, now)
}

// announce records what is about to be written, before any of it is.
func (in *installer) announce(next record) error {
	pending := maps.Clone(next.Digests)
	maps.DeleteFunc(pending, func(key statefile.Name, wanted string) bool { return in.earlier.Digests[key] == wanted })
	if len(pending) == 0 {
		return nil
	}
	in.earlier.Pending = pending
	return in.save(in.earlier)
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:12])
}

// current returns what the space has under a name, if that is a file of its own.
func (in *installer) current(name string) (f file, ok bool) {
	info, err := in.root.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > 2*largestFile {
		return f, false
	}
	data, err := in.root.ReadFile(name)
	return file{data, info.Mode().Perm()}, err == nil
}

// unedited reports whether a file is as Quarters wrote it, as a dotfile or for a new home.
func (in *installer) unedited(name string, f file) bool {
	own := withoutBlock(f.data)
	onlyBlock := len(own) == 0 && len(f.data) > 0
	return onlyBlock || digest(own) == in.earlier.Digests[statefile.Name(name)] || skeleton.IsStub(name, f.data)
}

func (in *installer) put(name string, wanted file) (inStep bool, err error) {
	switch f, isFile := in.current(name); {
	case isFile && bytes.Equal(withoutBlock(f.data), wanted.data):
		if f.mode&0o100 != wanted.mode&0o100 {
			err = in.root.Chmod(name, wanted.mode)
		}
		return true, err
	case isFile && !in.unedited(name, f):
		return false, nil
	case !isFile:
		if _, err := in.root.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
			return false, nil
		}
	}
	if err := in.root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return false, err
	}
	return true, in.replace(name, wanted)
}

// replace works in one step, since a shell may be reading the file.
func (in *installer) replace(name string, f file) error {
	staged := path.Join(path.Dir(name), ".quarters-dotfile")
	_ = in.root.Remove(staged) // left by a kill
	err := in.root.WriteFile(staged, f.data, f.mode)
	if err == nil {
		err = in.root.Rename(staged, name)
	}
	if err != nil {
		_ = in.root.Remove(staged)
		return err
	}
	in.written = append(in.written, in.root.Name()+"/"+name)
	return nil
}

// removeAllBut deletes the unedited copies of what the host no longer gives.
func (in *installer) removeAllBut(files map[string]file) error {
	for key, was := range in.earlier.Digests {
		name := string(key)
		if _, wanted := files[name]; wanted {
			continue
		}
		// A start-up file that the space has edited still calls its wrapper.
		if f, isFile := in.current(name); isFile && digest(f.data) == was && !disk.Within(name, ownDir) {
			if err := in.root.Remove(name); err != nil {
				return err
			}
			for dir := path.Dir(name); dir != "." && in.removeEmpty(dir); {
				dir = path.Dir(dir)
			}
		}
	}
	return nil
}

func (in *installer) removeEmpty(dir string) bool {
	info, err := in.root.Lstat(dir)
	return err == nil && info.IsDir() && in.root.Remove(dir) == nil
}

// finish writes the record only once the files are on the disk: after a crash, an empty copy would count as edited.
func (in *installer) finish(sp space.Space, now record) error {
	if maps.Equal(now.Digests, in.earlier.Digests) && len(in.earlier.Pending) == 0 && len(in.written) == 0 {
		return nil
	}
	if err := cmp.Or(skeleton.Complete(sp.Home()), disk.SyncAll(in.written)); err != nil {
		return err
	}
	return in.save(now)
}

func (in *installer) save(r record) error {
	r.Version = recordVersion
	data, err := json.Marshal(r)
	if err := cmp.Or(err, in.root.MkdirAll(ownDir, 0o700)); err != nil {
		return err
	}
	if err := in.replace(recordName, file{data, 0o600}); err != nil {
		return err
	}
	return disk.Sync(in.root.Name() + "/" + recordName)
}

// Disown makes files the space's own, and then runs remove, which takes them from the host.
// Otherwise the next launch would delete, with the host's file gone, the only copy.
func Disown(sp space.Space, names []string, remove func() error) error {
	held, err := lock.Wait(sp.Root)
	if err != nil {
		return err
	}
	defer held.Release()
	in, err := newInstaller(sp)
	if err != nil {
		return err
	}
	defer in.root.Close()
	now := record{Digests: maps.Clone(in.earlier.Digests)}
	for _, name := range names {
		delete(now.Digests, statefile.Name(name))
	}
	if err := in.finish(sp, now); err != nil {
		return err
	}
	return remove()
}
