package runs

import (
	"encoding/json"
	"errors"
	"os"
	"strconv"
	"time"

	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/layer/remotes"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/lock"
)

// ID tells the runs of one layer apart. It is the process id of the run's supervisor, unless an earlier run still has that.
type ID int

// NextID picks the id of the run that this process is about to start.
func NextID(l *layer.Layer) ID {
	const aboveAnyPID = 1 << 22
	id := ID(os.Getpid())
	for disk.Exists(id.NotePath(l.Space)) {
		id += aboveAnyPID
	}
	return id
}

// NotePath is a file that exists for as long as the run is not closed.
func (id ID) NotePath(sp space.Space) string { return layer.RunsDir(sp) + "/" + strconv.Itoa(int(id)) }

// Watched reports whether a supervisor or a keeper still looks after the run, and so will see it end.
func (id ID) Watched(sp space.Space) bool {
	path := id.NotePath(sp)
	return disk.Exists(path) && !lock.Free(path)
}

// Begin writes the note that a run has for as long as it lasts: its record so far, and a NUL.
// The run counts as watched until the returned file is closed, in this process and in any that it is passed to.
func Begin(l *layer.Layer, id ID, run record.Run) (*os.File, error) {
	defer l.Ledger.Reserve().Fill()
	_ = id.Doings(l.Space).Remove() // a keeper may have written to that of an earlier run as it was removed
	note, err := os.OpenFile(id.NotePath(l.Space), os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	if err := lock.File(note); err != nil {
		return nil, errors.Join(err, note.Close())
	}
	// Changes are dated by the file system's clock, which lags behind the system's.
	if info, err := note.Stat(); err == nil {
		run.StartedUnixNS = disk.StampOf(info).CTime
	}
	text, _ := json.Marshal(run)
	_, _ = note.Write(append(text, 0)) // on a full disk the run goes unnamed, and may still make room
	return note, nil
}

// noted lists the runs that have a note.
func noted(sp space.Space) (ids []ID) {
	notes, _ := disk.List(layer.RunsDir(sp)) // whoever needs the directory says what is wrong with it
	for _, note := range notes {
		if number, err := strconv.Atoi(note.Name()); err == nil {
			ids = append(ids, ID(number))
		}
	}
	return ids
}

// AwaitKeepers is for a space in which no program runs. It returns when the runs that have just ended are settled.
// The caller must not hold the layer's lock.
func AwaitKeepers(sp space.Space) {
	const patience = time.Minute // for a keeper that someone has stopped
	for _, id := range noted(sp) {
		held, _ := lock.Within(id.NotePath(sp), lock.Shared, patience) // a note that is gone needs no wait
		held.Release()
	}
}

// removeNote ends a run's note. The run goes on record, unless end is nil.
func removeNote(l *layer.Layer, id ID, end *ending) error {
	if end != nil {
		end.addToLog(l, id)
	}
	_ = id.Doings(l.Space).Remove() // it is only litter
	err := disk.RemoveTree(id.NotePath(l.Space))
	_ = remotes.CatchUp(l.Store) // the next launch that lends tries again, and says what is wrong
	return err
}

func readNote(path string) (run record.Run, ok bool) {
	note, err := os.Open(path)
	if err != nil {
		return run, false
	}
	defer note.Close()
	return run, json.NewDecoder(note).Decode(&run) == nil
}

// WasEntered reports that a launch has explained the layer to its user.
func WasEntered(l *layer.Layer) bool { return disk.Exists(enteredMark(l)) }

// NoteEntry makes that so. After a failure, the next launch only explains it again.
func NoteEntry(l *layer.Layer) { _ = os.Mkdir(enteredMark(l), 0o700) }

func enteredMark(l *layer.Layer) string { return l.Ledger.Dir() + "/entered" }
