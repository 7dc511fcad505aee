package workplace

import (
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

// whyUnsavable is WhyUnsavable for a layered run's working directory, which is asked about more than once.
func (p *Place) whyUnsavable(dir string) string {
	if p.spec.Space.Kind != space.Layered || isInRepository(dir, p.realHome()) {
		return ""
	}
	if p.obstacle == nil {
		p.obstacle = new(WhyUnsavable(dir, p.realHome(), p.spec.Store.Host.Env))
	}
	return *p.obstacle
}

// WhyUnsavable says why a directory is no project that a checkpoint could save, as the rest of "it …". It is empty for one that is.
func WhyUnsavable(dir, home string, env hostenv.Env) string {
	switch {
	case isInRepository(dir, home):
		return ""
	case isTemporary(dir, env):
		return "is for temporary files"
	}
	return checkpoint.Obstacle(dir)
}

func isInRepository(dir, home string) bool {
	top := passthrough.WorkTree(dir)
	return top != "" && !disk.Within(home, top)
}

func isTemporary(dir string, env hostenv.Env) bool {
	return slices.ContainsFunc([]string{"/tmp", "/var/tmp", "/dev/shm", env["TMPDIR"], env["XDG_RUNTIME_DIR"]}, func(temporary string) bool {
		resolved, _ := filepath.EvalSymlinks(temporary)
		return disk.Within(resolved, dir)
	})
}

// noticeUnsavable says what becomes of writes there. Outside the home no layer can catch them, so they are refused.
func (p *Place) noticeUnsavable(cwd, home string) {
	switch name := human.Tilde(cwd, home); {
	case disk.Within(cwd, home):
		p.spec.Notice("%s does not pass through: it %s. What is written there waits for review; to let it through, add: --share .", name, *p.obstacle)
	case !isTemporary(cwd, p.spec.Store.Host.Env) || p.IsReadOnlyOutside(cwd):
		p.readOnly = []string{cwd}
		p.spec.Notice("%s does not pass through, and is read-only: it %s. To let it through, add: --share .", name, *p.obstacle)
	}
}

// Refused lists such a directory, once Through has found it.
func (p *Place) Refused() []string { return p.readOnly }
