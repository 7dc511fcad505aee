package runs

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strconv"
	"time"

	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/remotes"
	"example.com/quarters/core/layer/scan"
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

// Begin writes the note that a run has for as long as it lasts: the Run, and a NUL.
// The run counts as watched until the returned file is closed, in this process and in any that it is passed to.
func Begin(l *layer.Layer, id ID, run Run) (*os.File, error) {
	defer l.Ledger.Reserve().Fill()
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

// removeNote ends a run's note. The run is remembered for as long as changes may be its own.
func removeNote(l *layer.Layer, id ID, found *scan.Result) error {
	if run, ok := readNote(id.NotePath(l.Space)); ok && found != nil {
		run.EndedUnixNS = time.Now().UnixNano()
		// It may have rewritten a file that a skim does not list.
		mayBeItsOwn := func(e *scan.Entry) bool { return e.Offered() && (e.Unlisted > 0 || run.Wrote(e)) }
		if slices.ContainsFunc(found.Entries, mayBeItsOwn) {
			remember(l, run)
		}
	}
	err := disk.RemoveTree(id.NotePath(l.Space))
	_ = remotes.CatchUp(l.Store) // the next launch that lends tries again, and says what is wrong
	return err
}

func readNote(path string) (run Run, ok bool) {
	note, err := os.Open(path)
	if err != nil {
		return run, false
	}
	defer note.Close()
	return run, json.NewDecoder(note).Decode(&run) == nil
}

// FirstEntry reports, once only, that no one has entered the layer before.
func FirstEntry(l *layer.Layer) bool { return os.Mkdir(l.Ledger.Dir()+"/entered", 0o700) == nil }
