package settings

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"example.com/quarters/core/fault"
)

// Checkpoint says when what passes through a layer is saved: "off", "launch", or also at an interval such as "5m".
type Checkpoint string

const (
	usualInterval    = 5 * time.Minute
	shortestInterval = time.Second
)

// Off reports whether nothing is to be saved.
func (c Checkpoint) Off() bool { return strings.EqualFold(string(c), "off") }

// Interval is how often a run that lasts is saved again. Zero means never.
func (c Checkpoint) Interval() time.Duration {
	if c == "" {
		return usualInterval
	}
	interval, _ := time.ParseDuration(strings.ToLower(string(c))) // the words are no durations
	return interval
}

// Size is an amount of room, such as "200MiB" or "1.5 GB".
type Size string

// Bytes is zero for a size that is not set, or cannot be read.
func (s Size) Bytes() int64 {
	if s == "" {
		return 0
	}
	text := strings.ToLower(strings.TrimSpace(string(s)))
	digits := strings.TrimRight(text, "kmgtib")
	units := map[string]float64{"kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40}
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if bytes := number * units[text[len(digits):]]; err == nil && bytes >= 1 && bytes < math.MaxInt64/2 {
		return int64(bytes)
	}
	return 0
}

func (s *Settings) checkCheckpoints() error {
	if s.CheckpointLimit != "" && s.CheckpointLimit.Bytes() == 0 {
		return fault.New(fault.InvalidInput, "checkpoint_limit cannot be %.40q", s.CheckpointLimit).
			WithHint(`give a size with its unit, such as "200MiB" or "5GB"`)
	}
	if c := s.Checkpoint; !c.Off() && !strings.EqualFold(string(c), "launch") && c.Interval() < shortestInterval {
		return fault.New(fault.InvalidInput, "checkpoint cannot be %.40q", c).WithHint(`give "launch", "off", or a second or more, such as "90s" or "10m"`)
	}
	for _, pattern := range s.CheckpointSkip {
		path := ExpandHome(pattern, "/")
		isEverything, leadsOut := path == "." || path == "/", strings.HasPrefix(path+"/", "../")
		if !doublestar.ValidatePattern(pattern) || isEverything || leadsOut {
			return fault.New(fault.InvalidInput, "%q in checkpoint_skip is not a name, a path or a glob", pattern).
				WithHint(`write it like "dist", "*.iso", "data/raw" or "~/code/app/out"`)
		}
	}
	return nil
}
