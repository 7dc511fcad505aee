package review

import (
	"slices"
	"time"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/history"
	"example.com/quarters/core/space"
)

// Record is one apply that can be undone.
type Record struct {
	Number  int
	At      time.Time
	Changes []change.Row
}

// recordFile is home-kept/NUMBER/record.json: the little that a log shows.
type recordFile struct {
	statefile.Header
	AppliedUnixMS int64       `json:"applied_unix_ms"`
	Rows          []recordRow `json:"rows"`
}

type recordRow struct {
	Path        statefile.Name `json:"path"`
	Action      change.Action  `json:"change"`
	Type        change.Type    `json:"type"`
	RunsAtStart bool           `json:"runs_at_start,omitempty"`
	Cache       bool           `json:"cache,omitempty"`
	Entries     int            `json:"entries,omitempty"`
	Bytes       int64          `json:"bytes,omitempty"`
}

// Log lists the applies that can be undone, newest first.
func Log(sp space.Space) ([]Record, error) {
	numbers, err := history.Numbers(sp)
	var records []Record
	for _, number := range slices.Backward(numbers) {
		record, err := loadRecord(sp, number)
		if err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return records, err
}

// Applies counts the applies that can be undone.
func Applies(sp space.Space) int {
	numbers, _ := history.Numbers(sp)
	return len(numbers)
}

func loadRecord(sp space.Space, number int) (Record, error) {
	var file recordFile
	err := history.Load(history.Dir(sp, number)+"/record.json", &file)
	record := Record{Number: number, At: time.UnixMilli(file.AppliedUnixMS)}
	for _, row := range file.Rows {
		record.Changes = append(record.Changes, change.Row{
			Path: string(row.Path), Action: row.Action, Type: row.Type, RunsAtStart: row.RunsAtStart, Cache: row.Cache, Entries: row.Entries, Bytes: row.Bytes,
		})
	}
	return record, err
}

func (r Record) save(dir string) error {
	file := recordFile{AppliedUnixMS: r.At.UnixMilli()}
	for _, c := range r.Changes {
		file.Rows = append(file.Rows, recordRow{statefile.Name(c.Path), c.Action, c.Type, c.RunsAtStart, c.Cache, c.Entries, c.Bytes})
	}
	return statefile.Save(dir+"/record.json", history.Version, &file)
}
