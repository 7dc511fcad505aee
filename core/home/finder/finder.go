package finder

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/moby/sys/mountinfo"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/secret/detect"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// Options say which home to search.
type Options struct {
	Home  string   // with no links
	Store string   // is never searched
	Moved []string // where variables have moved directories of settings
	Index string   // the file that spares the next search most of its work; empty for none
	// Enclosed keeps the search from following a link out of the home, and from entering any mount.
	Enclosed bool
}

// Hit is a file that holds a secret. A path is relative to the home, or absolute outside it.
type Hit struct {
	Name statefile.Name `json:"name"` // by way of the links that led there
	Path statefile.Name `json:"path"` // with no links
	// MaskAs is a name that tells its format. A file with none has to be hidden.
	MaskAs statefile.Name `json:"mask_as,omitempty"`
	Reason detect.Reason  `json:"reason"`
}

// Result is what a search found. It holds no secret.
type Result struct {
	Hits []Hit `json:"hits,omitempty"`
	// Links are those in hidden directories, and those among the settings that lead out of the home.
	Links []statefile.Name `json:"links,omitempty"`
	// Listed are the hidden directories whose links are all in Links.
	Listed []statefile.Name `json:"listed,omitempty"`
	// Unsearched are the mounts that were not entered.
	Unsearched []string `json:"-"`
}

// Equal reports whether two searches found the same.
func (r Result) Equal(other Result) bool {
	return slices.Equal(r.Hits, other.Hits) && slices.Equal(r.Links, other.Links) && slices.Equal(r.Listed, other.Listed)
}

// Outside returns the result without the hits in those directories, which are absolute like home.
func (r Result) Outside(home string, dirs []string) Result {
	r.Hits = slices.DeleteFunc(slices.Clone(r.Hits), func(hit Hit) bool {
		path := string(hit.Path)
		if !filepath.IsAbs(path) {
			path = home + "/" + path
		}
		return slices.ContainsFunc(dirs, func(dir string) bool { return disk.Within(path, dir) })
	})
	return r
}

// Search finds the secrets in a home. report hears of one that has no index to go by.
func Search(ctx context.Context, opts Options, report work.Progress) (Result, error) {
	home, err := disk.OpenDir(opts.Home)
	if err != nil {
		return Result{}, err
	}
	defer home.Close()
	w := &walker{Options: opts, home: home, table: sync.OnceValue(pathtable.New), started: time.Now(), report: report}
	w.shut, err = shutMounts(opts)
	if err != nil {
		return Result{}, err
	}
	key := indexKey(opts, w.shut)
	roots := loadIndex(opts.Index, key)
	start := spot{name: ".", path: ".", levels: anyDepth}
	if len(roots) != 1+len(opts.Moved) {
		// With no index, the search takes long enough to report its progress.
		start.share = whole
		roots = []node{{name: ".", kind: directory, zone: top}}
		for _, dir := range opts.Moved {
			roots = append(roots, node{name: dir, kind: link, zone: settings})
		}
	}
	err = work.Run(ctx, work.DiskWorkers(), func(ctx context.Context, pool work.Pool) error {
		w.ctx, w.pool = ctx, pool
		return w.each(roots, start)
	})
	if err != nil {
		return Result{}, fmt.Errorf("search the home for secrets: %w", err)
	}
	if w.changed.Load() && opts.Index != "" {
		saveIndex(opts.Index, key, roots)
	}
	return w.result(), nil
}

func (w *walker) result() Result {
	r := w.found
	// Of the hits under one name, that with the weightiest reason stays.
	slices.SortFunc(r.Hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(b.Reason, a.Reason)) })
	r.Hits = slices.CompactFunc(r.Hits, func(a, b Hit) bool { return a.Name == b.Name })
	slices.Sort(r.Links)
	slices.Sort(r.Listed)
	r.Unsearched = w.shut
	return r
}

var remoteOrVirtual = []string{
	"nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "afs", "ceph", "9p", "webdav", "fuse", "macfuse", "autofs", "proc", "sysfs", "devtmpfs",
}

// shutMounts lists the mounts in the home that are not entered. Even a stat could hang on one whose server is gone.
func shutMounts(opts Options) (paths []string, err error) {
	mounts, err := mountinfo.GetMounts(mountinfo.PrefixFilter(opts.Home))
	for _, mount := range mounts {
		family, _, _ := strings.Cut(mount.FSType, ".")
		mayHang := slices.Contains(remoteOrVirtual, family)
		if rel, _ := disk.Below(mount.Mountpoint, opts.Home); rel != "" && (mayHang || opts.Enclosed) {
			paths = append(paths, rel)
		}
	}
	return paths, err
}
