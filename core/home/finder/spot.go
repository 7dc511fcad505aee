package finder

import (
	"math"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/secret/detect"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

// A spot is where the walk is.
type spot struct {
	name, path string // by way of links, and without
	levels     int    // how much deeper the walk goes
	hops       int    // the links that it has followed
	share      int64  // its part of the whole search, for reporting progress
	far        *Hit   // the directory that is hidden for any find here, if the path is too long to hide
}

const (
	anyDepth       = math.MaxInt
	whole    int64 = 1 << 50 // large enough to be divided among the entries at every level
)

func (s spot) child(name string) spot {
	if s.name == s.path { // no link led here, so one string serves for both
		s.path = tree.Join(s.path, name)
		s.name = s.path
	} else {
		s.name, s.path = s.name+"/"+name, s.path+"/"+name
	}
	s.levels--
	return s
}

func (s spot) hit(verdict detect.Verdict) Hit {
	if s.far != nil {
		return Hit{Name: s.far.Name, Path: s.far.Path, Reason: verdict.Reason}
	}
	hit := Hit{Name: statefile.Name(s.name), Path: statefile.Name(s.path), Reason: verdict.Reason}
	if verdict.Maskable {
		hit.MaskAs = statefile.Name(s.name + verdict.Suffix)
	}
	return hit
}

// longestDir is the length past which a path in a directory might be too long for the calls that hide it.
const longestDir = disk.LongestPath - 512
