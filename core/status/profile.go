package status

import (
	"cmp"
	"time"

	"example.com/quarters/core/home/identity"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space"
)

// Profile is what a few small files say of a space: who it is, and what it was last used for.
type Profile struct {
	Author   identity.Author // of a clean space, or of the one that a layer stands on
	Signing  string          // how a clean space signs its commits, in words; empty if it does not
	Keys     []identity.PublicKey
	LastUsed time.Time   // zero if it never was
	Project  string      // the real path of a layer's own project, or else of its latest
	LastRun  *record.Run // the newest that goes on in a layer, or else the last to end
}

// ProfileOf reads a space's profile. What cannot be read is left out.
func ProfileOf(store space.Store, sp space.Space) Profile {
	p := Profile{LastUsed: sp.LastUsed()}
	switch sp.Kind {
	case space.Clean:
		git := identity.GitIn(sp.Home())
		p.Author, p.Signing, p.Keys = git.Author(), signingOf(git), identity.PublicKeys(sp.Home())
	case space.Layered:
		p.Project, p.LastRun = projectOf(sp), lastRun(sp)
		if sp.On != "" {
			p.Author = identity.GitIn(store.At(sp.On).Home()).Author()
		}
	}
	return p
}

func signingOf(git identity.Git) string {
	if err := git.MissingSigningKey(); err != nil {
		return "fails: " + err.Error()
	}
	if git.IsTrue("commit.gpgsign") {
		return "with " + cmp.Or(git.Get("user.signingkey"), "GnuPG")
	}
	return ""
}

func projectOf(sp space.Space) string {
	if sp.Project != "" {
		return string(sp.Project)
	}
	all, _ := checkpoint.All(sp) // Review says what is wrong with them
	for c := range all {
		if c.Project() != "" {
			return c.Project()
		}
	}
	return ""
}

func lastRun(sp space.Space) *record.Run {
	if going := runs.UnderWay(sp); len(going) > 0 {
		return &going[0]
	}
	for run := range record.Ended(sp) {
		return &run
	}
	return nil
}
