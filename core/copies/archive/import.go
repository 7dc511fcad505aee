package archive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"example.com/quarters/core/copies/clone"
	"example.com/quarters/core/copies/filter"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/relocate"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// SetID is why a file's mode differs from the archive's.
const SetID = "its set-id bits only"

// ImportOptions are the choices for an import.
type ImportOptions struct {
	Name string // empty for the one in the archive
	Keys
	// TrustSettings keeps the settings that hand the space paths and variables of this host.
	TrustSettings bool
}

// Arrival is what came with an imported space.
type Arrival struct {
	filter.Report
	Credentials bool
	Startup     []string // files that shells and tools will run
	Settings    []Setting
}

// Import makes a space from an archive. It publishes nothing until all of it has been checked.
func Import(ctx context.Context, store space.Store, in *Input, opts ImportOptions, report work.Progress) (space.Space, Arrival, error) {
	stream, done, err := in.plain(ctx, opts.Keys)
	if err != nil {
		return space.Space{}, Arrival{}, err
	}
	defer done()
	u := &unpacker{members: newMembers(stream), trust: opts.TrustSettings}
	if err := u.begin(); err != nil {
		return space.Space{}, Arrival{}, err
	}
	u.meter = tree.NewMeter(int(u.manifest.Entries), u.manifest.Bytes, report)
	name := cmp.Or(opts.Name, u.manifest.Name)
	sp, err := store.Create(space.NewManifest(name, space.Clean, localShell(store, u.manifest.DefaultShell)),
		func(staged, final space.Space) error {
			return cmp.Or(disk.Durably(staged.Root, func() error { return u.fill(ctx, staged, final) }), ctx.Err())
		})
	return sp, u.Arrival, err
}

// localShell finds a shell at its old path, else by its name, else takes the user's own.
func localShell(store space.Store, shell string) (path string) {
	for _, candidate := range []string{filepath.Join("/", shell), filepath.Base(shell), ""} {
		path, _ = lifecycle.FindShell(store.Host, candidate)
		if path != "" {
			break
		}
	}
	return path
}

type unpacker struct {
	*members
	Arrival
	manifest     manifest
	trust        bool
	meter        *tree.Meter
	shape        tree.Shape
	stored, free int64
	remembered   int // bytes of names and attributes
}

func (u *unpacker) begin() error {
	if err := u.next(); err != nil {
		return err
	}
	if u.current.Name != manifestName {
		return refuse(errors.New("it was not made by quarters export"))
	}
	data, err := u.small()
	if err != nil {
		return err
	}
	if u.manifest, err = parseManifest(data); err != nil {
		return err
	}
	u.Credentials = u.manifest.Credentials
	return checkEntries(u.manifest.Entries)
}

func (u *unpacker) fill(ctx context.Context, staged, final space.Space) (err error) {
	if u.free, err = disk.Free(staged.Root); err != nil {
		return err
	}
	if err := checkRoom(u.manifest.Bytes, u.free); err != nil {
		return err
	}
	move := relocate.NewMove(u.manifest.Origin, final)
	if err := u.next(); err != nil {
		return err
	}
	if u.current.Name == settingsName {
		if err := u.settings(staged, move); err != nil {
			return err
		}
	}
	home, err := tree.NewBuilder(staged.Home())
	if err != nil {
		return err
	}
	defer home.Close()
	if err := u.entries(ctx, home); err != nil {
		return err
	}
	if u.Outcome, err = move.Home(ctx, staged.Home(), staged.Root); err != nil {
		return err
	}
	if u.Startup, err = filter.StartupFiles(ctx, staged.Home()); err != nil {
		return err
	}
	return clone.Complete(ctx, home, !u.Credentials)
}

func (u *unpacker) entries(ctx context.Context, home *tree.Builder) error {
	owner := disk.Caller()
	for ; u.current.Name != sumName; u.Entries++ {
		e, err := entryOf(u.current, owner)
		if err == nil {
			err = u.shape.Accept(e)
		}
		if err == nil && int64(u.Entries) == u.manifest.Entries {
			err = errors.New("it has more entries than its manifest says")
		}
		if err != nil {
			return refuse(err)
		}
		if err := u.entry(ctx, home, e); err != nil {
			return fmt.Errorf("unpack %.200q: %w", e.Path, err)
		}
		u.meter.Step()
		if err := errors.Join(ctx.Err(), u.next()); err != nil {
			return err
		}
	}
	if int64(u.Entries) != u.manifest.Entries {
		return refuse(errors.New("it has fewer entries than its manifest says"))
	}
	return u.finish()
}

func (u *unpacker) entry(ctx context.Context, home *tree.Builder, e *tree.Entry) error {
	if e.Mode&disk.SetID != 0 {
		e.Mode, u.LeftOut = e.Mode&^disk.SetID, append(u.LeftOut, tree.Note{Path: e.Path, Reason: SetID})
	}
	if err := u.remember(e); err != nil {
		return err
	}
	if !e.HasContents() {
		return home.Add(e)
	}
	extents, err := extentsOf(u.current)
	if err != nil {
		return refuse(err)
	}
	// The manifest is only a claim, so each file is counted too.
	stored := tree.Stored(extents)
	if err := checkRoom(max(stored, u.stored+stored), u.free); err != nil {
		return err
	}
	u.stored, u.Bytes = u.stored+stored, u.Bytes+e.Size
	return home.File(e, func(file disk.File) error { return u.copyTo(ctx, file, extents, u.meter) })
}

// remember counts what stays in memory until the end. It compresses so well that the archive's size says nothing of it.
func (u *unpacker) remember(e *tree.Entry) error {
	u.remembered += len(e.Path) + len(e.Target)
	if e.Is(disk.Directory) {
		for name, value := range e.Attributes {
			u.remembered += len(name) + len(value)
		}
	}
	if u.remembered <= mostRemembered {
		return nil
	}
	return fault.New(fault.ResourceLimit, "the archive has more than 2 GiB of names and attributes").WithHint("export less of the home")
}
