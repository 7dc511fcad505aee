package workplace

import (
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

// whyUnsavable is checkpoint.WhyUnsavable for a layered run's working directory, which is asked about more than once.
func (p *Place) whyUnsavable(dir string) string {
	if p.spec.Space.Kind != space.Layered || passthrough.IsInRepository(dir, p.realHome()) {
		return ""
	}
	if p.obstacle == nil {
		p.obstacle = new(checkpoint.WhyUnsavable(dir, p.realHome(), p.spec.Store.Host.Env))
	}
	return *p.obstacle
}

// noticeUnsavable says what becomes of writes there. Outside the home no layer can catch them, so they are refused.
func (p *Place) noticeUnsavable(cwd, home string) {
	switch name := human.Tilde(cwd, home); {
	case disk.Within(cwd, home):
		p.spec.Notice("%s does not pass through: it %s. What is written there waits for review; to let it through, add: --share .", name, *p.obstacle)
	case !passthrough.IsTemporary(cwd, p.spec.Store.Host.Env) || p.IsReadOnlyOutside(cwd):
		p.readOnly = []string{cwd}
		p.spec.Notice("%s does not pass through, and is read-only: it %s. To let it through, add: --share .", name, *p.obstacle)
	}
}

// Refused lists such a directory, once Through has found it.
func (p *Place) Refused() []string { return p.readOnly }
