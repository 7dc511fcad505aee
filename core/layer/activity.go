package layer

import (
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/platform/disk"
)

// Activity is what goes on in a layer.
type Activity struct {
	Unsettled bool // a run is under way, or has lost its watcher
	Busy      bool // a launch or a program is there, and not only helpers
	Running   bool // something has the layer as its home now

	Mounted []int            // the processes that have its overlay
	Helpers []holders.Holder // such as its ssh-agent
}

// RunsDir holds a note for each run of a layered space, from its start until it is settled.
func RunsDir(sp space.Space) string { return (&ledger.Ledger{Space: sp}).RunsDir() }

// Activity looks for runs. With no notes, it need not search the process table.
func (l *Layer) Activity() (Activity, error) {
	notes, err := disk.List(l.Ledger.RunsDir())
	if len(notes) == 0 {
		return Activity{}, err
	}
	census, err := holders.Take(l.Store)
	activity := Activity{Unsettled: true, Mounted: census.Mounted(l.Space)}
	for _, holder := range census.Of(l.Space) {
		if holder.Agent {
			activity.Helpers = append(activity.Helpers, holder)
		} else {
			activity.Busy = true
		}
	}
	activity.Running = activity.Busy
	if l.Choice().CoversHome() {
		activity.Running = len(activity.Mounted) > 0
	}
	return activity, err
}

// Uses lists the files of the layer that running programs have open.
func (l *Layer) Uses() map[string]holders.Use {
	census, _ := holders.Take(l.Store) // what can be seen of the process table is all there is to go by
	if l.Choice().CoversHome() {
		return census.Files(l.Space, l.Ledger.Survey().RealHome)
	}
	return census.Files(l.Space, l.Space.Home())
}
