package review

import (
	"fmt"

	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/text/human"
)

// Aftermath is what a run left for the user to look at.
type Aftermath struct {
	Waiting int
	// ChangedProject says that there is something to see in what passed through.
	ChangedProject bool
	Remarks        []string
}

// Summarize describes a run that has just been settled.
func Summarize(l *layer.Layer, done runs.Settled) (Aftermath, error) {
	r, err := from(l, done.Scan)
	if r, err = r.arranged(err); err != nil {
		return Aftermath{}, err
	}
	after := Aftermath{Waiting: len(r.Changes), Remarks: r.Remarks}
	for _, path := range done.SetAside {
		after.Remarks = append(after.Remarks, fmt.Sprintf("An agent's file changed on both sides. Yours stays, and the run's is %s.",
			human.Tilde(path, r.home.RealHome)))
	}
	return after, nil
}
