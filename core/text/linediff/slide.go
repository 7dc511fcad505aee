package linediff

// slide gives each run of changed pieces a fixed place. A run among repeated
// lines could be at several; a merge needs both sides to choose the same one.
// Like git, it takes the lowest, or the lowest that faces a change opposite.
func slide(ids []rune, changed, opposite []bool) {
	r := run{ids: ids, changed: changed, opposite: opposite}
	for r.start <= len(ids) {
		r.end, r.facingEnd = runEnd(changed, r.start), runEnd(opposite, r.facingStart)
		if r.end > r.start {
			r.align()
		}
		r.start, r.facingStart = r.end+1, r.facingEnd+1
	}
}

// A run is changed[start:end], with the run of the opposite side that lies
// between the same two unchanged pieces.
type run struct {
	ids                    []rune
	changed, opposite      []bool
	start, end             int
	facingStart, facingEnd int
}

func (r *run) align() {
	// Sweeping can join runs, which can then move further. A few sweeps are
	// enough for real text, and keep the time linear for any.
	const maxSweeps = 4
	faced := false
	for sweep, length := 0, 0; sweep < maxSweeps && length != r.end-r.start; sweep++ {
		length = r.end - r.start
		for r.canRise() {
			r.rise()
		}
		faced = r.facesChange()
		for r.canSink() {
			r.sink()
			faced = faced || r.facesChange()
		}
	}
	for faced && !r.facesChange() && r.canRise() {
		r.rise()
	}
}

func (r *run) facesChange() bool { return r.facingEnd > r.facingStart }
func (r *run) canRise() bool     { return r.start > 0 && r.ids[r.start-1] == r.ids[r.end-1] }
func (r *run) canSink() bool     { return r.end < len(r.ids) && r.ids[r.start] == r.ids[r.end] }

func (r *run) rise() {
	r.changed[r.start-1], r.changed[r.end-1] = true, false
	r.start, r.end = runStart(r.changed, r.start-1), r.end-1
	r.facingStart, r.facingEnd = runStart(r.opposite, r.facingStart-1), r.facingStart-1
}

func (r *run) sink() {
	r.changed[r.start], r.changed[r.end] = false, true
	r.start, r.end = r.start+1, runEnd(r.changed, r.end)
	r.facingStart, r.facingEnd = r.facingEnd+1, runEnd(r.opposite, r.facingEnd+1)
}

func runStart(changed []bool, i int) int {
	for i > 0 && changed[i-1] {
		i--
	}
	return i
}

func runEnd(changed []bool, i int) int {
	for i < len(changed) && changed[i] {
		i++
	}
	return i
}
