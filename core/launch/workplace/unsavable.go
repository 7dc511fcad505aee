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

// whyUnsavable says why a layered run's working directory is no project that a checkpoint could save, if it is none.
func (p *Place) whyUnsavable(dir string) string {
	top := passthrough.WorkTree(dir)
	isRepository := top != "" && !disk.Within(p.realHome(), top)
	if p.spec.Space.Kind != space.Layered || isRepository {
		return ""
	}
	if p.obstacle == nil {
		obstacle := "is for temporary files"
		if !isTemporary(dir, p.spec.Store.Host.Env) {
			obstacle = checkpoint.Obstacle(dir)
		}
		p.obstacle = &obstacle
	}
	return *p.obstacle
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
