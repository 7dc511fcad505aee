package pool

import (
	"iter"

	"example.com/quarters/core/home/tree"
)

// chunks gathers enough records to keep all workers busy, and few enough to take no memory. It reuses its slice.
func chunks(all iter.Seq[record]) iter.Seq[[]record] {
	const most = 8 << 10
	return func(yield func([]record) bool) {
		var some []record
		for r := range all {
			some = append(some, r)
			if len(some) == most {
				if !yield(some) {
					return
				}
				some = some[:0]
			}
		}
		yield(some)
	}
}

// pairs gives each path of a saved tree and a list, in order. A side that lacks it has no entry.
func pairs(saved iter.Seq[record], now tree.List) iter.Seq2[record, *tree.Entry] {
	return func(yield func(record, *tree.Entry) bool) {
		for was := range saved {
			var same *tree.Entry
			for ; len(now) > 0 && same == nil && tree.Compare(now[0].Path, was.Path) <= 0; now = now[1:] {
				if now[0].Path == was.Path {
					same = now[0]
				} else if !yield(record{}, now[0]) {
					return
				}
			}
			if !yield(was, same) {
				return
			}
		}
		for _, e := range now {
			if !yield(record{}, e) {
				return
			}
		}
	}
}
