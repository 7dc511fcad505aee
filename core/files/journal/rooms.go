package journal

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/platform/disk"
)

// New versions hold real secrets, and a running layer masks only the names that it knows. So they are built in rooms,
// one for each directory that gets any. A room is made in that directory, to take on the group, ACL and label that new
// files get there, and is then moved beside the journal, into the store, which no layer shows.
// Where no rename leads there, it stays, and cannot be listed. What is in it has names that no one can guess.

const (
	stagingPrefix = ".quarters-staged-"
	roomsSuffix   = ".rooms"
	// unlistable lets the owner add and reach entries, but not read their names.
	unlistable fs.FileMode = 0o300
)

func (j *Journal) roomsDir() string { return j.path + roomsSuffix }

// openRooms makes the rooms, and has the steps stage in those that could be moved into the store.
func (j *Journal) openRooms() error {
	if len(j.Rooms) == 0 {
		return nil
	}
	if err := os.MkdirAll(j.roomsDir(), 0o700); err != nil {
		return err
	}
	moved := map[string]string{}
	for i, name := range j.Rooms {
		room, inStore := string(name), j.roomsDir()+"/"+strconv.Itoa(i)
		if err := os.Mkdir(room, 0o700); err != nil {
			return err
		}
		if os.Rename(room, inStore) == nil {
			moved[room] = inStore
		} else if err := makeUnlistable(room); err != nil {
			return err
		}
	}
	for i, step := range j.Steps {
		staged := string(step.Staged)
		if end := strings.Index(staged, "/"+stagingPrefix+j.secret); end >= 0 && moved[staged[:end]] != "" {
			j.Steps[i].Staged = statefile.Name(moved[staged[:end]] + staged[end:])
		}
	}
	return nil
}

func makeUnlistable(room string) error {
	info, err := os.Lstat(room)
	if err != nil {
		return err
	}
	return os.Chmod(room, info.Mode()&fs.ModeSetgid|unlistable)
}

// findRooms follows the rooms in the store to where they are now, as the space may have been renamed.
func (j *Journal) findRooms() {
	marker := "/" + filepath.Base(j.roomsDir()) + "/"
	for i, step := range j.Steps {
		before, inRoom, found := strings.Cut(string(step.Staged), marker)
		if found && !strings.Contains(before, stagingPrefix) && !disk.Within(string(step.Path), before+marker) {
			j.Steps[i].Staged = statefile.Name(j.roomsDir() + "/" + inRoom)
		}
	}
}

// closeRooms deletes the rooms. What was staged must be gone by then, since a room has to be listed to be deleted.
func (j *Journal) closeRooms() (err error) {
	for _, room := range j.Rooms {
		err = errors.Join(err, disk.RemoveTree(string(room)))
	}
	return errors.Join(err, disk.RemoveTree(j.roomsDir()))
}
