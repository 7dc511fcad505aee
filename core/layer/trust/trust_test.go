package trust_test

import (
	"os"
	"testing"
	"time"

	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/layer/trust"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/platform/disk"
)

func TestAFileIsBelievedUnlessARunCouldWriteItAndWasUnderWay(t *testing.T) {
	dir := t.TempDir()
	for name, c := range map[string]struct {
		reach      trust.Reach
		wasThere   bool
		duringARun bool
		distrusted bool
	}{
		"out of reach":              {duringARun: true},
		"added by a door":           {reach: trust.Reach{Doors: []string{dir}}, duringARun: true, distrusted: true},
		"shut behind a door":        {reach: trust.Reach{Doors: []string{dir}}, wasThere: true, duringARun: true},
		"added between runs":        {reach: trust.Reach{Doors: []string{dir}}},
		"rewritten in a project":    {reach: trust.Reach{Shared: []string{dir}}, wasThere: true, duringARun: true, distrusted: true},
		"rewritten in agents' data": {reach: trust.Reach{Whole: []string{dir}}, wasThere: true, duringARun: true, distrusted: true},
	} {
		t.Run(name, func(t *testing.T) {
			store, path := space.Store{Root: t.TempDir()}, dir+"/"+name
			distrusts := func(reach trust.Reach) bool {
				judge, err := trust.Open(store, record.Run{}, reach)
				spacetest.Must(t, err)
				defer func() { spacetest.Must(t, judge.Close()) }()
				return judge.Distrusts(path)
			}
			if c.wasThere {
				spacetest.Must(t, os.WriteFile(path, []byte("old"), 0o600))
			}
			distrusts(c.reach)

			spacetest.Must(t, os.WriteFile(path, []byte("new"), 0o600))
			info, err := os.Stat(path)
			spacetest.Must(t, err)
			written, second := disk.StampOf(info).CTime, int64(time.Second)
			run := record.Run{StartedUnixNS: written - 2*second, EndedUnixNS: written - second}
			if c.duringARun {
				run.EndedUnixNS = written + second
			}
			sp := store.At("writer")
			spacetest.Must(t, os.MkdirAll(sp.Root+"/layer", 0o700))
			spacetest.Must(t, record.Add(sp, run, nil))
			spacetest.Must(t, trust.Remember(store, sp))
			spacetest.Must(t, os.RemoveAll(sp.Root))

			if got := distrusts(trust.Reach{}); got != c.distrusted {
				t.Errorf("a later launch distrusts it: %t", got)
			}
		})
	}
}
