package record

import (
	"os"
	"strconv"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

const version = 1

// Doings is the directory in which the keepers of a run that goes on say what it has done. Each file has one writer.
// It goes when the run ends, so a writer that is late leaves nothing behind.
type Doings string

// DoingsOf returns those of the run with that id.
func DoingsOf(sp space.Space, id int) Doings { return Doings(dir(sp) + "/doings/" + strconv.Itoa(id)) }

func dir(sp space.Space) string { return sp.Root + "/layer" }

// Make readies the directory. Only a run that borrows, or that has a network limit, needs it.
func (d Doings) Make() error { return os.MkdirAll(string(d), 0o700) }

// Remove deletes it.
func (d Doings) Remove() error { return disk.RemoveTree(string(d)) }

type lentFile struct {
	statefile.Header
	Lent
}

type networkFile struct {
	statefile.Header
	Network
}

// SaveLent replaces what is known of the run's lends.
func (d Doings) SaveLent(lent Lent) error {
	return statefile.SaveUnsynced(string(d)+"/lent.json", version, &lentFile{Lent: lent})
}

// SaveNetwork replaces what is known of the run's connections.
func (d Doings) SaveNetwork(network Network) error {
	return statefile.SaveUnsynced(string(d)+"/network.json", version, &networkFile{Network: network})
}

// AddTo fills in a run's record.
func (d Doings) AddTo(run *Run) {
	var lent lentFile
	if _, err := statefile.Load(string(d)+"/lent.json", version, &lent); err == nil {
		run.Lent = lent.Lent
	}
	var network networkFile
	if _, err := statefile.Load(string(d)+"/network.json", version, &network); err == nil {
		run.Network = network.Network
	}
}
