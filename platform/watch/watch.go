// Package watch tells when files change, at little cost to a program that ends at once or runs for days.
package watch

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"example.com/quarters/platform/disk"
)

// To end a watch of the kernel's costs as much as a whole launch, so a short run only gets a few looks.
const (
	EarlyLooks = 8
	EarlyPause = 4 * time.Millisecond
	// Pause is the time between the looks that are taken with no news.
	Pause = 500 * time.Millisecond
)

// News is what has happened in the watched directories.
type News struct {
	Arrived []string // paths that were made, or renamed to
	Saved   []string // files that were closed after writing
	Missed  bool     // there may be more
	Regular bool     // it is no news, but the look that comes after each Pause
}

// Paths calls look whenever one of the paths may have changed, until ctx ends. Their directories need not exist yet.
func Paths(ctx context.Context, paths []string, look func(News)) {
	for range EarlyLooks {
		select {
		case <-ctx.Done():
			return
		case <-time.After(EarlyPause):
			look(News{})
		}
	}
	concerning := make(chan News)
	dirs, err := NewDirs()
	if err == nil {
		context.AfterFunc(ctx, func() { dirs.Close() })
		go forward(ctx, dirs, paths, concerning)
	}
	regular := time.NewTicker(Pause)
	defer regular.Stop()
	for news := (News{}); ctx.Err() == nil; {
		if dirs != nil {
			addNearestDirs(dirs, paths)
		}
		look(news)
		select {
		case <-ctx.Done():
		case news = <-concerning:
		case <-regular.C:
			news = News{Regular: true}
		}
	}
}

// addNearestDirs watches the directory of each path or, if that is missing, the one in which it would be made.
func addNearestDirs(dirs *Dirs, paths []string) {
	added := map[string]bool{}
	for _, path := range paths {
		for dir := filepath.Dir(path); !added[dir]; dir = filepath.Dir(dir) {
			added[dir] = true
			if !disk.Missing(dirs.Add(dir)) {
				break // the regular looks make up for any other failure
			}
		}
	}
}

func forward(ctx context.Context, dirs *Dirs, paths []string, to chan<- News) {
	concerns := func(changed string) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return disk.Within(path, changed) })
	}
	for {
		news, err := dirs.Next()
		if err != nil {
			return
		}
		if news.Missed || slices.ContainsFunc(news.Arrived, concerns) || slices.ContainsFunc(news.Saved, concerns) {
			select {
			case to <- news:
			case <-ctx.Done():
			}
		}
	}
}
