package binding

import (
	"errors"
	"os"
	"slices"
	"strings"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/lock"
)

// What is derived from the table lies in a directory of this name: in the store for the host,
// and in the runtime directory for a space, from which the store may be out of reach.
const (
	dirName          = "bindings"
	configName       = "guard.gitconfig" // users' git configs name it, by gitconfig.BindingsConfig
	hookedConfigName = "hooked.gitconfig"
	listName         = "list"
)

// files are the contents of derived files, by name.
type files map[string]string

// Launch is one launch of a space, as far as bindings are concerned.
type Launch struct {
	Space      space.Space
	RuntimeDir string
	// Hooked says that the shell hook began it, so that it is meant for the space's directories alone.
	Hooked bool
}

// RestrictGit makes the launch's git refuse in other spaces' directories. It does
// so in the environment, which holds whatever becomes of the home's own config.
func (l Launch) RestrictGit(env hostenv.Env) {
	if l.Space.Kind != space.Clean {
		return
	}
	name := configName
	if l.Hooked {
		name = hookedConfigName
	}
	setting := gitconfig.Parameter("include.path", l.dir()+"/"+name)
	env[gitconfig.ParametersVar] = strings.TrimSpace(env[gitconfig.ParametersVar] + " " + setting)
}

// GitIsRestricted reports whether the caller runs in a launch that RestrictGit was applied to.
func GitIsRestricted(h hostenv.Host) bool {
	return strings.Contains(h.Caller[gitconfig.ParametersVar], "/"+dirName+"/")
}

func (l Launch) dir() string { return l.RuntimeDir + "/" + dirName }

// WriteFor makes the files that the launch's git and shell read.
func (t Table) WriteFor(l Launch) error {
	if len(t.filesOf(l).differing(l.dir())) == 0 {
		return nil
	}
	// Under the lock, so that an older table never overwrites what a bind has just derived.
	held, err := lock.Wait(t.store.Root)
	if err != nil {
		return err
	}
	defer held.Release()
	if t, err = Load(t.store); err != nil {
		return err
	}
	return t.filesOf(l).write(l.dir())
}

func (t Table) filesOf(l Launch) files {
	derived := files{}
	if l.Hooked {
		derived[listName] = t.list()
	}
	if l.Space.Kind != space.Clean {
		return derived
	}
	derived[configName] = includesFor(t.refusalZones(l.Space.Name, derived))
	if l.Hooked {
		derived[hookedConfigName] = includesFor(t.hookedZones(l, derived))
	}
	return derived
}

// derive reaches the host, and the shells that already run in spaces.
func (t Table) derive() error {
	err := t.deriveForHost()
	spaces, listErr := t.store.List()
	for _, base := range t.store.TrustedRuntimeBases() {
		for _, listed := range spaces {
			l := Launch{Space: listed.Space, RuntimeDir: base + "/" + listed.Key()}
			if disk.IsDir(l.dir()) {
				l.Hooked = disk.Exists(l.dir() + "/" + listName)
				err = errors.Join(err, t.filesOf(l).write(l.dir()))
			}
		}
	}
	return errors.Join(err, listErr)
}

func (t Table) deriveForHost() error {
	program, err := t.store.Host.Program()
	if err != nil {
		return err
	}
	derived := files{listName: t.list(), launcherName: launcher(program, t.store.Root)}
	identityOf := func(name string) string { return derived.addIdentity(t.translate(name)) }
	zones := t.zonesOf(identityOf)
	for _, b := range t.clean().Bindings {
		zones = append(zones, zone{t.store.At(b.Space).Home(), identityName(b.Space)})
	}
	config := includesFor(zones)
	if t.HostRefuses() {
		config += includesFor(t.refusalZones(space.HostName, derived))
	}
	derived[configName] = config
	if err := derived.write(Dir(t.store)); err != nil {
		return err
	}
	return derived.removeOthers(Dir(t.store))
}

// list is for a shell's read: a name, a tab and a directory with a final slash on each line, the deepest first.
func (t Table) list() string {
	var text strings.Builder
	for _, b := range slices.SortedFunc(slices.Values(t.Bindings), func(a, b Binding) int { return len(b.Dir) - len(a.Dir) }) {
		text.WriteString(b.Space + "\t" + withSlash(b.Path()) + "\n")
	}
	return text.String()
}

// differing lists the files that a directory lacks or has otherwise. The configs that include the others come last.
func (f files) differing(dir string) []string {
	var included, including []string
	for name, text := range f {
		switch data, err := disk.Read(dir+"/"+name, int64(len(text))); {
		case err == nil && string(data) == text:
		case name == configName || name == hookedConfigName:
			including = append(including, name)
		default:
			included = append(included, name)
		}
	}
	slices.Sort(included)
	slices.Sort(including)
	return append(included, including...)
}

func (f files) write(dir string) error {
	if err := disk.MakePrivate(dir); err != nil {
		return err
	}
	for _, name := range f.differing(dir) {
		if err := disk.Replace(dir+"/"+name, []byte(f[name])); err != nil {
			return err
		}
	}
	// Each time, since a kill may have come between a script's write and this.
	for name := range f {
		if !strings.HasPrefix(name, signerPrefix) {
			continue
		}
		if err := os.Chmod(dir+"/"+name, 0o700); err != nil {
			return err
		}
	}
	return nil
}

// removeOthers deletes what was derived for spaces that are no longer bound, such as a former client's address.
func (f files) removeOthers(dir string) error {
	entries, err := disk.List(dir)
	for _, entry := range entries {
		if _, wanted := f[entry.Name()]; !wanted && entry.Name() != tableName {
			err = errors.Join(err, disk.RemoveTree(dir+"/"+entry.Name()))
		}
	}
	return err
}
