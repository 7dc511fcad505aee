package archive

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"

	"filippo.io/age"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/copies/clone"
	"example.com/quarters/core/copies/filter"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// ExportOptions are the choices for an export. One with credentials needs keys.
type ExportOptions struct {
	filter.Options
	Keys
}

// CheckTarget accepts a path at which an export may make its file.
func CheckTarget(path string) error {
	switch {
	case disk.Exists(path):
		return taken(path)
	case path == "" || !disk.IsDir(filepath.Dir(path)):
		return fault.New(fault.NotFound, "there is no directory to hold %q", path).WithHint("make it, or choose another path")
	}
	return nil
}

func taken(path string) error {
	return fault.New(fault.AlreadyExists, "%s already exists, and an export overwrites nothing", path).
		WithHint("choose another name, or delete that file")
}

// ExportFile writes an archive to a new file, which appears only once it is whole.
func ExportFile(ctx context.Context, store space.Store, name, path string, opts ExportOptions, report work.Progress) (filter.Report, error) {
	if err := CheckTarget(path); err != nil {
		return filter.Report{}, err
	}
	return export(ctx, store, name, opts, report, func(write func(io.Writer) error) error {
		draft, err := disk.NewDraft(path)
		if err != nil {
			return err
		}
		defer draft.Close()
		if err := write(draft); err != nil {
			return err
		}
		if err = draft.Publish(); errors.Is(err, fs.ErrExist) {
			return taken(path)
		}
		return err
	})
}

// Export writes an archive to a stream. What a failure leaves there, Import refuses.
func Export(ctx context.Context, store space.Store, name string, out io.Writer, opts ExportOptions, report work.Progress) (filter.Report, error) {
	return export(ctx, store, name, opts, report, func(write func(io.Writer) error) error {
		// A reader that stalls must not hold up a cancel, so only this goroutine waits for it.
		piped, feed := io.Pipe()
		delivered := make(chan error, 1)
		go func() {
			_, err := io.CopyBuffer(struct{ io.Writer }{out}, piped, make([]byte, 1<<20))
			piped.CloseWithError(err)
			delivered <- err
		}()
		defer context.AfterFunc(ctx, func() { piped.CloseWithError(ctx.Err()) })()
		if err := errors.Join(write(feed), feed.Close()); err != nil {
			return err
		}
		select {
		case err := <-delivered:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	})
}

func export(ctx context.Context, store space.Store, name string, opts ExportOptions, report work.Progress, deliver func(write func(io.Writer) error) error) (filter.Report, error) {
	recipients, err := opts.recipients()
	if err != nil {
		return filter.Report{}, err
	}
	if opts.Credentials && len(recipients) == 0 && !opts.DryRun {
		return filter.Report{}, fault.New(fault.InvalidInput, "an export with credentials must be encrypted").
			WithHint("pass --recipient KEY, or run this on a terminal to type a passphrase")
	}
	from, err := clone.Open(ctx, store, name, opts.Options)
	if err != nil {
		return filter.Report{}, err
	}
	defer from.Close()
	if opts.DryRun {
		return from.Report(), nil
	}
	m, err := describe(from, opts.Credentials)
	if err != nil {
		return filter.Report{}, err
	}
	return from.Report(), deliver(func(out io.Writer) error {
		if len(recipients) == 0 {
			return pack(ctx, out, from, m, report)
		}
		encrypted, err := age.Encrypt(out, recipients...)
		if err != nil {
			return err
		}
		if err := pack(ctx, encrypted, from, m, report); err != nil {
			return err
		}
		return encrypted.Close()
	})
}

func describe(from *clone.Source, credentials bool) (manifest, error) {
	m := manifest{
		Header: statefile.Header{Version: formatVersion}, Name: from.Space.Name, Origin: from.Origin, DefaultShell: from.Space.DefaultShell,
		Credentials: credentials, Entries: int64(len(from.Entries)),
	}
	for _, e := range from.Entries {
		if e.HasContents() {
			m.Bytes += min(e.Size, e.Allocated)
		}
	}
	return m, checkEntries(m.Entries)
}
