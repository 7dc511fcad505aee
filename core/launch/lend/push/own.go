package push

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/platform/disk"
)

const ownBranchVersion = 1

// OwnBranches remembers the branches that a space created on one remote, and where it last left each.
// A branch has a file to itself, so launches need no lock. To lose a file only costs a refusal.
type OwnBranches struct {
	dir    string
	remote string
}

type ownBranch struct {
	statefile.Header
	Remote statefile.Name `json:"remote"`
	Ref    statefile.Name `json:"ref"`
	Commit string         `json:"commit"`
}

// OwnBranchesOf goes by a remote's address, since a run can change its name.
func OwnBranchesOf(spaceDir string, remote hostgit.Address) OwnBranches {
	return OwnBranches{dir: spaceDir + "/branches", remote: strings.TrimRight(remote.String(), "/")}
}

func (o OwnBranches) path(ref string) string {
	return fmt.Sprintf("%s/%x.json", o.dir, sha256.Sum256([]byte(o.remote+"\x00"+ref)))
}

// Tip is empty for a branch that the space did not create, or whose record cannot be read.
func (o OwnBranches) Tip(ref string) string {
	var branch ownBranch
	if _, err := statefile.Load(o.path(ref), ownBranchVersion, &branch); err != nil {
		return ""
	}
	return branch.Commit
}

// Note records the pushes that a server made. One on top of someone else's commits leaves
// the record behind, so that the branch is never again taken for the space's alone.
func (o OwnBranches) Note(pushes []Push) (err error) {
	for _, p := range pushes {
		switch {
		case p.Outcome != Made || !p.isOfBranch():
		case p.Kind == Delete:
			err = errors.Join(err, disk.RemoveTree(o.path(p.Ref)))
		case p.Kind == Create || o.Tip(p.Ref) == p.Old:
			err = errors.Join(err, o.save(p.Update))
		}
	}
	return err
}

func (o OwnBranches) save(update Update) error {
	if err := disk.MakePrivate(o.dir); err != nil {
		return err
	}
	branch := ownBranch{Remote: statefile.Name(o.remote), Ref: statefile.Name(update.Ref), Commit: update.New}
	return statefile.SaveUnsynced(o.path(update.Ref), ownBranchVersion, &branch)
}
