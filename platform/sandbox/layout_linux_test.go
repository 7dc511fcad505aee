package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/quarters/platform/disk"
)

// testDisk is a directory that stands for the disk.
type testDisk string

// newDisk makes files, directories ("name/") and links ("name>target").
func newDisk(t *testing.T, entries string) testDisk {
	t.Helper()
	top, err := filepath.EvalSymlinks(t.TempDir())
	for entry := range strings.FieldsSeq(entries) {
		name, target, isLink := strings.Cut(entry, ">")
		if err == nil {
			err = os.MkdirAll(filepath.Dir(top+"/"+name), 0o700)
		}
		switch {
		case err != nil:
		case isLink:
			err = os.Symlink(target, top+"/"+name)
		case !strings.HasSuffix(name, "/"):
			err = os.WriteFile(top+"/"+name, nil, 0o600)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return testDisk(top)
}

func (d testDisk) paths(names string) (all []string) {
	for name := range strings.FieldsSeq(names) {
		all = append(all, filepath.Join(string(d), name))
	}
	return all
}

// layOut describes a plan's mounts in their order, one to a line.
func (d testDisk) layOut(plan Plan, workingDir string) (lines []string, complete bool) {
	m := &mounter{Plan: plan, rules: plan.rules()}
	mounts, complete := m.layOut(workingDir)
	for _, each := range mounts {
		words := []string{each.at}
		switch {
		case each.overlay:
			words = append(words, "overlay")
		case each.source != "" && each.readOnly:
			words = append(words, "read-only")
		case each.source != "":
			words = append(words, "writable")
		case each.siblings != nil:
			words = append(words, "rebuilt")
		default:
			words = append(words, "empty")
		}
		for _, entry := range each.siblings {
			words = append(words, entry.Name())
		}
		for _, node := range each.nodes {
			endings := map[fs.FileMode]string{fs.ModeDir: "/", fs.ModeSymlink: ">" + string(node.Data)}
			words = append(words, "+"+node.Path+endings[node.Mode.Type()])
		}
		lines = append(lines, strings.ReplaceAll(strings.Join(words, " "), string(d)+"/", ""))
	}
	return lines, complete
}

func TestLayout(t *testing.T) {
	d := newDisk(t, `home/.netrc home/.ssh/id home/notes home/link>notes home/code/app/.env home/code/lib/ home/bin/ own/store/`)
	home := d.paths("home")
	for name, c := range map[string]struct {
		plan       Plan
		workingDir string
		want       []string
	}{
		"a read-only disk keeps /proc, and needs no mount for a device": {
			plan: Plan{Policy: Policy{NoWrite: paths("/"), Write: paths("/dev/null")}},
			want: []string{"/proc writable"},
		},
		"what does not exist gets no mount": {
			plan: Plan{Policy: Policy{NoAccess: d.paths("gone"), NoWrite: d.paths("gone-too")}},
		},
		"an overlay comes before what passes through it": {
			plan: Plan{
				View:   &View{At: home[0], Overlay: &Overlay{}},
				Policy: Policy{Write: d.paths("home/code/app"), NoAccess: d.paths("home/.ssh home/code/app/.env")},
			},
			want: []string{"home overlay", "home/code/app writable", "home/code/app/.env empty"},
		},
		"a refused tree has only the way to what is shown in it": {
			plan: Plan{Policy: Policy{NoAccess: home, Write: d.paths("home/code/app"), Read: d.paths("home/bin home/link home/notes")}},
			want: []string{
				"home empty +bin/ +code/ +code/app/ +link>notes +notes", "home/bin read-only", "home/code/app writable", "home/notes read-only",
			},
		},
		"and the way to the working directory, and the aliases": {
			plan:       Plan{Policy: Policy{NoAccess: home}, Aliases: []Bind{{From: d.paths("own/store")[0], To: home[0] + "/.pnpm/store"}}},
			workingDir: d.paths("home/code/lib")[0],
			want:       []string{"home empty +code/ +code/lib/ +.pnpm/ +.pnpm/store>own/store"},
		},
		"a refused directory is covered": {
			plan: Plan{Policy: Policy{NoWrite: home, NoAccess: d.paths("home/.ssh")}},
			want: []string{"home read-only", "home/.ssh empty"},
		},
		"a read-only directory is rebuilt without a refused file, and without the refused directories beside it": {
			plan: Plan{Policy: Policy{NoWrite: home, NoAccess: d.paths("home/.netrc home/.ssh")}},
			want: []string{"home rebuilt bin code notes +link>notes"},
		},
		"likewise for what may yet appear": {
			plan: Plan{Policy: Policy{NoWrite: home, NoAccess: d.paths("home/code/new/key")}},
			want: []string{"home read-only", "home/code rebuilt app lib"},
		},
		"a refused directory in a rebuilt one comes back, to lead to what is shown in it": {
			plan: Plan{Policy: Policy{NoWrite: home, NoAccess: d.paths("home/.netrc home/code"), Write: d.paths("home/code/app")}},
			want: []string{"home rebuilt .ssh bin notes +link>notes +code/", "home/code empty +app/", "home/code/app writable"},
		},
		"a socket is only covered": {
			plan: Plan{Policy: Policy{NoWrite: home, NoConnect: d.paths("home/notes")}},
			want: []string{"home read-only", "home/notes empty"},
		},
	} {
		if got, complete := d.layOut(c.plan, c.workingDir); !complete || !slices.Equal(got, c.want) {
			t.Errorf("%s:\n got %q, complete: %v\nwant %q", name, got, complete, c.want)
		}
	}
}

func TestADirectoryTooLargeToRebuildIsLeftToLandlock(t *testing.T) {
	var names []string
	for i := range mostSiblings + 1 {
		names = append(names, "home/"+strconv.Itoa(i))
	}
	d := newDisk(t, strings.Join(names, " "))
	got, complete := d.layOut(Plan{Policy: Policy{NoWrite: d.paths("home"), NoAccess: d.paths("home/0")}}, "")
	if want := []string{"home read-only", "home/0 empty"}; complete || !slices.Equal(got, want) {
		t.Errorf("got %q, complete: %v", got, complete)
	}
}

func TestLandlockGrantsTheTreesAroundWhatIsRefused(t *testing.T) {
	d := newDisk(t, `home/.ssh/id home/notes home/keys>.ssh home/app/main run/bus run/display other/file`)
	policy := Policy{
		NoWrite: paths("/"), Write: d.paths("home/app"), NoAccess: d.paths("home/.ssh"), NoConnect: d.paths("run"), Read: d.paths("run/display home/keys"),
	}
	g := policy.grants(nil, readRights|writeRights|connectRights)
	for name, want := range map[string]uint64{
		"home/app/main": readRights | writeRights | connectRights,
		"home/notes":    readRights | connectRights,
		"other/file":    readRights | connectRights,
		"run/display":   readRights | connectRights,
		"run/bus":       readRights,
		"home/.ssh/id":  0,
		"home/keys":     0, // a rule on the link would open its target
		"home/new":      0,
	} {
		var got uint64
		for tree, rights := range g.rights {
			if disk.Within(d.paths(name)[0], tree) {
				got |= rights
			}
		}
		if got != want {
			t.Errorf("%s has the rights %#x, want %#x", name, got, want)
		}
	}
}
