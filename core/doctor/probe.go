package doctor

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
	"example.com/quarters/platform/work"
)

// Verdict is what a tool was seen to do.
type Verdict string

// The verdicts.
const (
	Isolated Verdict = "isolated"
	Shared   Verdict = "shared" // with the host, by design
	Leaks    Verdict = "leaks"
	Broken   Verdict = "broken"
)

// Failed reports whether the tool does not do what its row says.
func (v Verdict) Failed() bool { return v == Leaks || v == Broken }

// ProbeResult is the verdict on one tool. The evidence may hold that tool's own words.
type ProbeResult struct {
	Tool     string // as Tool.Name
	Verdict  Verdict
	Evidence string
}

// TimeLimit is how long one tool gets to answer.
const TimeLimit = 30 * time.Second

// Probe runs each installed tool that has a probe in a scratch space, and asks where its
// state is. It calls each as a tool finishes, never twice at once, and not after it returns.
func Probe(ctx context.Context, h hostenv.Host, each func(ProbeResult)) error {
	return probeWithin(ctx, h, TimeLimit, each)
}

func probeWithin(ctx context.Context, h hostenv.Host, limit time.Duration, each func(ProbeResult)) (err error) {
	if err := h.Reachable(); err != nil {
		return err
	}
	// Not TMPDIR: the runtime directory goes here too, and its sockets need a short path.
	dir, err := os.MkdirTemp("/tmp", "qprobe")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, disk.RemoveTree(dir)) }()
	scratch, err := newScratch(dir, h)
	if err != nil {
		return err
	}
	const atOnce = 4
	tools := slices.Collect(assets.EachTool)
	var reporting sync.Mutex
	err = work.Range(ctx, atOnce, len(tools), func(ctx context.Context, i int) error {
		tool := tools[i]
		command := commandOf(tool, h)
		if command == "" || (tool.Probe.Ask == "" && tool.Tier != assets.HostBound) {
			return nil
		}
		verdict, evidence := scratch.examine(ctx, tool, command, limit)
		reporting.Lock()
		defer reporting.Unlock()
		if ctx.Err() == nil {
			each(ProbeResult{tool.Name, verdict, evidence})
		}
		return ctx.Err()
	})
	scratch.removeSocketDirs()
	_, stopErr := holders.Stop(scratch.spec.Store, scratch.spec.Space)
	return errors.Join(err, stopErr)
}

// scratch is a clean space whose store and runtime directory are both inside dir.
type scratch struct {
	dir  string
	spec environ.Spec
	env  hostenv.Env
}

func newScratch(dir string, h hostenv.Host) (scratch, error) {
	h.Env = maps.Clone(h.Env)
	h.Env["XDG_RUNTIME_DIR"] = dir
	store, err := space.Locate(dir+"/store", h)
	if err != nil {
		return scratch{}, err
	}
	sp, err := lifecycle.Create(store, "probe", space.Clean, proc.Shell)
	if err != nil {
		return scratch{}, err
	}
	spec := environ.Spec{Store: store, Space: sp, Home: sp.Home(), RuntimeDir: store.RuntimeDir(sp)}
	env, err := spec.Build()
	if err != nil {
		return scratch{}, err
	}
	dir, err = disk.Resolve(dir)
	return scratch{dir, spec, env}, errors.Join(err, spec.MakeFiles())
}
