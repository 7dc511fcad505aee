package launch

import (
	"path/filepath"
	"slices"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/agentstate"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space/hostenv"
	"example.com/quarters/core/space/settings"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

// encloseLayer plans how this run sees the layer, and what passes through it.
func (s *session) encloseLayer(l *layer.Layer, mounted []int, env hostenv.Env) error {
	home, err := l.Home()
	if err != nil {
		return err
	}
	cwd, err := s.workingDir(home.RealHome)
	if err != nil {
		return err
	}
	through, cwdPasses, err := s.passThrough(cwd, home)
	if err != nil {
		return err
	}
	agents, err := agentstate.AccessOf(l, s.hiddenAgents())
	if err != nil {
		return err
	}
	s.written = writablePaths(through)
	s.safe.roots, s.safe.logins = rootsOf(cwd, s.written, agents.Writable()), agents.Logins
	if len(s.Command) == 0 {
		s.introduce(l, through, home)
	}
	run := layer.Run{
		Through: slices.Concat(through, agents.Direct, []settings.Share{s.runtimeShare()}),
		Mounted: mounted, HiddenAgents: s.hiddenAgents(), Difference: s.difference,
	}
	if err := s.guardLayer(l, run, cwd, env); err != nil {
		return err
	}
	if err := s.openDoors(l, agents.Doors, env); err != nil {
		return err
	}
	if err := s.lend(home, cwd, agents.Writable(), env); err != nil {
		return err
	}
	s.dir = cwd
	if rel, inHome := disk.Below(cwd, home.RealHome); inHome && !cwdPasses {
		return s.startInLayer(l, home, rel)
	}
	if s.ground != nil && len(s.Command) == 0 && cwd == s.ground.home.RealHome {
		s.dir = s.spec.Home
	}
	return nil
}

func writablePaths(shares []settings.Share) (paths []string) {
	for _, share := range shares {
		if !share.ReadOnly {
			paths = append(paths, share.Path)
		}
	}
	return paths
}

// startInLayer picks the layer's version of a working directory that does not pass through.
func (s *session) startInLayer(l *layer.Layer, home *inventory.Survey, rel string) error {
	s.dir = filepath.Join(s.spec.Home, rel)
	if rel == "" {
		return nil
	}
	visible := !home.Of(rel).IsWithheld()
	if !l.Choice().CoversHome() {
		visible = disk.IsDir(s.dir)
	}
	switch {
	case visible:
		return nil
	case len(s.Command) == 0:
		s.dir = s.spec.Home
		return nil
	}
	// In another directory, a command's relative paths would hit the wrong files.
	return fault.New(fault.InvalidInput, "the working directory, ~/%s, is not there inside %q", rel, s.Space.Name).
		WithHint("cd elsewhere first")
}

// introduce tells a person who enters what is real, and the first time what is missing.
func (s *session) introduce(l *layer.Layer, through []settings.Share, home *inventory.Survey) {
	var direct []string
	for _, share := range through {
		if !share.ReadOnly && disk.Within(share.Path, home.RealHome) {
			direct = append(direct, human.Tilde(share.Path, home.RealHome))
		}
	}
	if len(direct) == 0 {
		s.notice("Writes to your home wait for review. Nothing in it passes through.")
	} else {
		s.notice("Writes to your home wait for review. These pass through: %s.", human.List(slices.Compact(direct), 6))
	}
	if !runs.FirstEntry(l) {
		return
	}
	hidden, masked := l.Concealed()
	if len(hidden) > 0 {
		s.notice("Hidden, so the logins in them will fail: %s.", human.List(hidden, 8))
	}
	if len(masked) > 0 {
		s.notice("Secrets are masked in: %s.", human.List(masked, 8))
	}
	if len(hidden)+len(masked) > 0 {
		s.notice("To allow one: --lend git, --lend COMMAND, --inherit VARIABLE, or set show with: quarters edit %s", s.Space.Name)
	}
}
