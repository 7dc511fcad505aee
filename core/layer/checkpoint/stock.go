package checkpoint

import (
	"slices"

	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// stock is a space's checkpoints, measured, while it is being decided which of them go.
type stock struct {
	space   space.Space
	objects *pool.Pool
	usage   *pool.Usage
	kept    []Checkpoint // newest first
	dropped []Checkpoint
	needs   map[int]*pool.Need // by number; none for a checkpoint that cannot be read
	sizes   map[int]int64
}

func takeStock(sp space.Space) (*stock, error) {
	all, err := All(sp)
	if err != nil {
		return nil, err
	}
	objects, err := pool.Open(poolDir(sp))
	if err != nil {
		return nil, err
	}
	s := &stock{space: sp, objects: objects, usage: objects.Usage(), kept: slices.Collect(all), needs: map[int]*pool.Need{}, sizes: map[int]int64{}}
	for _, c := range s.kept {
		var indexes []pool.Digest
		for _, t := range c.Trees {
			// A root that was missing has no index.
			if t.Index != (pool.Digest{}) {
				indexes = append(indexes, t.Index)
			}
		}
		if need, known := s.usage.Of(indexes); known && c.Damage == nil {
			s.needs[c.Number], s.sizes[c.Number] = need, s.usage.Bytes(need)
		}
	}
	return s, nil
}

// isUseless reports a checkpoint that cannot be read. While it stays, what it needs is unknown, and nothing can be freed.
func (s *stock) isUseless(c Checkpoint) bool { return s.needs[c.Number] == nil }

func (s *stock) isAllKnown() bool { return !slices.ContainsFunc(s.kept, s.isUseless) }

func (s *stock) needed() *pool.Need {
	all := &pool.Need{}
	for _, c := range s.kept {
		if !s.isUseless(c) {
			all.Add(s.needs[c.Number])
		}
	}
	return all
}

func (s *stock) bytes() int64 { return s.usage.Bytes(s.needed()) }

func (s *stock) largest() (bytes int64) {
	for _, c := range s.kept {
		bytes = max(bytes, s.sizes[c.Number])
	}
	return bytes
}

// drop takes a launch first, so that no kill leaves a run without its end.
func (s *stock) drop(c Checkpoint) {
	for _, part := range slices.Backward(s.kept) {
		if c.includes(part) {
			s.dropped = append(s.dropped, part)
		}
	}
	s.kept = slices.DeleteFunc(s.kept, c.includes)
}

// carryOut deletes the dropped records, and then the contents that only they needed.
func (s *stock) carryOut(limit budget) error {
	for _, c := range s.dropped {
		if err := remove(s.space, c.Number); err != nil {
			return err
		}
	}
	t := tally{Used: s.usage.Total(), Largest: s.largest()}
	if s.isAllKnown() {
		// A record that came back after a crash must not find its contents gone.
		if err := disk.Sync(Dir(s.space)); err != nil {
			return err
		}
		if err := s.objects.KeepOnly(s.needed()); err != nil {
			return err
		}
		t.Used = s.bytes()
	}
	if t.Used > limit.bytes(t.Largest) {
		t.Least = t.Used
	}
	t.save(s.space)
	return nil
}
