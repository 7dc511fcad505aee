package launch

import (
	"path/filepath"
	"slices"

	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/hostenv"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

// unsavable says why a layered run's working directory is no project that a checkpoint could save, if it is none.
func (s *session) unsavable(dir string) string {
	home, _ := s.Store.Host.RealHome()
	if top := passthrough.WorkTree(dir); s.Space.Kind != space.Layered || top != "" && !disk.Within(home, top) {
		return ""
	}
	if s.obstacle == nil {
		obstacle := "is for temporary files"
		if !isTemporary(dir, s.Store.Host.Env) {
			obstacle = checkpoint.Obstacle(dir)
		}
		s.obstacle = &obstacle
	}
	return *s.obstacle
}

func isTemporary(dir string, env hostenv.Env) bool {
	return slices.ContainsFunc([]string{"/tmp", "/var/tmp", "/dev/shm", env["TMPDIR"], env["XDG_RUNTIME_DIR"]}, func(temporary string) bool {
		resolved, _ := filepath.EvalSymlinks(temporary)
		return disk.Within(resolved, dir)
	})
}

// noticeUnsavable says what becomes of writes there. Outside the home no layer can catch them, so they are refused.
func (s *session) noticeUnsavable(cwd, home string) {
	switch name := human.Tilde(cwd, home); {
	case disk.Within(cwd, home):
		s.notice("%s does not pass through: it %s. What is written there waits for review; to let it through, add: --share .", name, *s.obstacle)
	case !isTemporary(cwd, s.Store.Host.Env) || s.isReadOnlyOutside(cwd):
		s.readOnly = []string{cwd}
		s.notice("%s does not pass through, and is read-only: it %s. To let it through, add: --share .", name, *s.obstacle)
	}
}
