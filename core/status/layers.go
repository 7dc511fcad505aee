package status

import (
	"reflect"
)

// known is one space as it was last read.
type known struct {
	status  Space
	trace   trace  // from just before it was read
	writes  writes // likewise, if programs run in it
	saved   Saved
	glanced []any // what its review showed before the search
}

// deepen gives a space its full review. That reads the changed files, so an earlier one serves while the layer is the same.
func deepen(status Space, was known) known {
	now, r := known{status: status, saved: savedOf(status)}, status.Review
	if r == nil {
		return now
	}
	now.glanced = []any{r.Space, r.Backend, r.Fallback, r.Since, r.Changes, r.Remarks}
	if reflect.DeepEqual(now.glanced, was.glanced) {
		now.status.Review = was.status.Review
	} else if len(r.Changes) > 0 {
		r.Search(was.status.Review)
	}
	return now
}

func (k known) sameAs(was known) bool {
	return k.saved == was.saved && k.status.Review == was.status.Review && reflect.DeepEqual(k.status, was.status)
}
