package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"iter"
	"os"
	"slices"

	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// MaxLogBytes is the most that a space's log holds. Past it, the older half goes.
const MaxLogBytes = 1 << 20

// LogPath is the file that has a line for each run that has ended, in the order of their ends.
func LogPath(sp space.Space) string { return dir(sp) + "/ended.jsonl" }

// Ended lists the runs in the log, from the last to end. Each is decoded only when it is asked for.
func Ended(sp space.Space) iter.Seq[Run] { return ended(sp, func([]byte) bool { return true }) }

// Authors is Ended for the runs that may have made a change which waits.
func Authors(sp space.Space) iter.Seq[Run] {
	// Most runs leave nothing, and a review should not pay for decoding them. In a string, the quotes would be escaped.
	return ended(sp, func(line []byte) bool { return !bytes.Contains(line, []byte(`"left_nothing":true`)) })
}

func ended(sp space.Space, wanted func(line []byte) bool) iter.Seq[Run] {
	return func(yield func(Run) bool) {
		var later Run
		for _, line := range slices.Backward(lines(sp)) {
			var run Run
			// A command that is killed between adding a run and removing its note leaves the next to add it again.
			if !wanted(line) || json.Unmarshal(line, &run) != nil || run.GoesOn() || run.Same(later) {
				continue
			}
			if !yield(run) {
				return
			}
			later = run
		}
	}
}

func lines(sp space.Space) [][]byte {
	log, _ := disk.Read(LogPath(sp), disk.Unbounded)
	return slices.Collect(bytes.Lines(log))
}

// Add puts a run that has ended in the log. The caller must have the layer locked.
// If older runs have to go, stillWaits is asked which of them to keep for the sake of naming their changes.
func Add(sp space.Space, run Run, stillWaits func(Run) bool) (err error) {
	log, err := os.OpenFile(LogPath(sp), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, log.Close()) }()
	info, err := log.Stat()
	if err != nil {
		return err
	}
	line := encode(run)
	if info.Size()+int64(len(line)) >= MaxLogBytes {
		return shorten(sp, line, stillWaits)
	}
	// A full disk may have cut the last line short.
	last := []byte{'\n'}
	_, _ = log.ReadAt(last, max(info.Size()-1, 0))
	if last[0] != '\n' {
		line = append([]byte{'\n'}, line...)
	}
	_, err = log.Write(line)
	return err
}

func encode(run Run) []byte {
	line, _ := json.Marshal(run) // it has no value that could fail
	return append(line, '\n')
}

// shorten writes the log anew, with one more line. Half the room is for whole runs, and a quarter for the bare names of authors.
func shorten(sp space.Space, newest []byte, stillWaits func(Run) bool) error {
	kept, size := [][]byte{newest}, len(newest)
	for run := range Ended(sp) {
		isRecent := size < MaxLogBytes/2
		if !isRecent && (run.LeftNothing || !stillWaits(run)) {
			continue
		}
		if !isRecent {
			run.Lent, run.Network = Lent{}, Network{}
		}
		line := encode(run)
		size += len(line)
		if size > MaxLogBytes*3/4 {
			break
		}
		kept = append(kept, line)
	}
	slices.Reverse(kept)
	if err := os.WriteFile(LogPath(sp)+".new", bytes.Join(kept, nil), 0o600); err != nil {
		return err
	}
	return os.Rename(LogPath(sp)+".new", LogPath(sp))
}
