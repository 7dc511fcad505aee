package ledger

import (
	"crypto/sha256"
	"encoding/base64"
	"os"

	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
)

// Originals are the masked texts that changes started from, kept as the bases of later merges.
type Originals struct{ ledger *Ledger }

// Originals gives that part of the ledger.
func (l *Ledger) Originals() Originals { return Originals{l} }

// Read returns the masked text that has a digest, if the layer kept it.
func (o Originals) Read(sum string) ([]byte, bool) {
	data, err := disk.Read(o.dir()+"/"+sum, MaxAgentBytes)
	return data, err == nil && Digest(data) == sum
}

// Digest names a text in the records.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return base64.RawURLEncoding.EncodeToString(sum[:18])
}

func (o Originals) dir() string { return o.ledger.Dir() + "/originals" }

// Keep stores masked text by its digest, as the base of a later merge.
func (o Originals) Keep(data []byte) (sum string, err error) {
	sum = Digest(data)
	path := o.dir() + "/" + sum
	if info, _ := os.Lstat(path); info == nil || info.Size() != int64(len(data)) {
		err = os.WriteFile(path, data, 0o600)
	}
	return sum, err
}

// Prune deletes the texts that no record names.
func (o Originals) Prune() error {
	if o.ledger.state.dirty {
		return nil // the records on the disk may name more
	}
	named := map[string]bool{}
	for _, record := range o.ledger.state.records {
		named[record.Sum] = true
	}
	kept, err := disk.List(o.dir())
	for _, file := range kept {
		if err == nil && !named[file.Name()] {
			err = os.Remove(o.dir() + "/" + file.Name())
		}
	}
	return err
}

// Has reports whether the text of a record is there.
func (o Originals) Has(record Record) bool {
	return record.Sum != "" && disk.Exists(o.dir()+"/"+record.Sum)
}

// WorthKeeping reports whether a text could be the base of a merge.
func WorthKeeping(data []byte) bool { return len(data) <= inventory.MaxClone && linediff.IsText(data) }
