package binding

import (
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// A refusal makes two settings invalid, of which only git commit reads one and only git push the other. Unlike a hook,
// that yields neither to --no-verify nor to the repository's own config, and it stops a push before any key is offered.
// Git prints the invalid value, which is how the user learns the reason.

func refuseCommits(reason string) []gitconfig.Setting {
	return []gitconfig.Setting{
		{Section: "commit", Key: "status", Value: asMessage(reason)},
		// This name stops merge, rebase and whatever else makes a commit.
		{Section: "committer", Key: "name", Value: "<>"},
	}
}

func asMessage(reason string) string { return "\n\nquarters: " + reason + "\n\n" }

// addRefusal adds a config that stops commits and pushes, and returns its name.
func (f files) addRefusal(label, reason string) string {
	refusePushes := gitconfig.Setting{Section: "push", Key: "recurseSubmodules", Value: asMessage(reason)}
	name := "refuse" + label + ".gitconfig"
	f[name] = gitconfig.Text(append(refuseCommits(reason), refusePushes)...)
	return name
}

// refusalZones keep the git of a clean space, or of the host, out of the directories and homes of other clean spaces.
func (t Table) refusalZones(viewer string, derived files) []zone {
	inOtherHome := derived.addRefusal("", "this repository is in the home of a space that you are not in. Use: quarters enter .")
	zones := []zone{{t.store.SpacesDir(), inOtherHome}}
	if viewer != space.HostName {
		zones = append(zones, zone{dir: t.store.At(viewer).Root})
	}
	return append(zones, t.zonesOf(func(name string) string {
		if name == viewer {
			return ""
		}
		return derived.addRefusal("-"+name, "this repository belongs to the space "+name+". Use: quarters enter "+name)
	})...)
}

// hookedZones also refuse outside the space's directories, where a script or git -C would otherwise use the space's author.
func (t Table) hookedZones(l Launch, derived files) []zone {
	name := l.Space.Name
	outside := derived.addRefusal(".outside", "this repository is not bound to the space "+name+", which this shell is in. "+
		"Let the cd end at a prompt, or use: quarters exec "+name+" git ...")
	temporary, _ := disk.Resolve(l.RuntimeDir)
	zones := append(t.refusalZones(name, derived), zone{dir: temporary}, zone{"/", outside})
	for _, dir := range t.Of(name) {
		// A directory may be bound without the rest of its repository.
		top := t.repositoryAround(dir)
		if _, bound := t.CleanAt(top); top != "" && !bound {
			zones = append(zones, zone{dir: top + "/.git"})
		}
	}
	return zones
}
