package spacesview

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/copies/snapshot"
	"example.com/quarters/core/home/identity"
	"example.com/quarters/core/space"
	"example.com/quarters/core/status"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

// profile is who a space says you are. Only the selected space's is read.
type profile struct {
	name      string // empty until it has been read
	author    identity.Author
	signing   string
	keys      []identity.PublicKey
	snapshots []snapshot.Snapshot
	lastUsed  time.Time
}

// profileKey changes every second, since a program in the space can change its profile and leave no other sign.
type profileKey struct {
	name              string
	revision, rereads int
	second            int64
}

func (m *Model) loadProfile() tea.Cmd {
	s := m.selected()
	if s.Name == "" || !m.split.DetailShows() {
		return nil
	}
	return m.profile.Want(profileKey{s.Name, m.desk.Revision, m.desk.Rereads, time.Now().Unix()}, func() (profile, error) {
		p := profile{name: s.Name, lastUsed: s.LastUsed()}
		if s.Kind != space.Clean {
			return p, nil
		}
		git := identity.GitIn(s.Home())
		p.author, p.keys = git.Author(), identity.PublicKeys(s.Home())
		if err := git.MissingSigningKey(); err != nil {
			p.signing = "fails: " + err.Error()
		} else if git.IsTrue("commit.gpgsign") {
			p.signing = "with " + cmp.Or(git.Get("user.signingkey"), "GnuPG")
		}
		p.snapshots, _ = snapshot.List(s.Space) // their menu reports a failure
		return p, nil
	})
}

func (m *Model) profileOf(s status.Space) profile {
	if p, _ := m.profile.Last(); p.name == s.Name {
		return p
	}
	return profile{}
}

func (p profile) describeAuthor(text *widget.Text) {
	if p.name != "" {
		text.Field("Author", cmp.Or(p.author.String(), "none yet"))
		text.Field("Signing", p.signing)
	}
}

func (p profile) describeUse(text *widget.Text, s status.Space) {
	switch {
	case len(s.Programs()) > 0:
		text.Field("Last used", "now")
	case !p.lastUsed.IsZero():
		text.Field("Last used", session.Ago(p.lastUsed))
	case p.name != "":
		text.Field("Last used", "never")
	}
}

func (p profile) describeKeysAndSnapshots(text *widget.Text) {
	const newest = 3
	if len(p.keys) > 0 {
		text.Heading("Public keys")
	}
	for _, key := range p.keys {
		text.Item("  ", theme.Dim, "~/.ssh/"+key.File)
		text.Item("  ", theme.Plain, key.Text)
	}
	if len(p.snapshots) > 0 {
		text.Heading("Snapshots")
	}
	for _, taken := range slices.Backward(p.snapshots[max(len(p.snapshots)-newest, 0):]) {
		when := "damaged"
		if taken.Damage == nil {
			when = session.Ago(taken.Created())
		}
		text.Item("  ", theme.Plain, taken.Label+", "+when)
	}
	if more := len(p.snapshots) - newest; more > 0 {
		text.Item("  ", theme.Dim, fmt.Sprintf("and %d older", more))
	}
}
