package layers

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

const packHome = `tar -c -f - -C "$HOME" --exclude ./.quarters --exclude ./.gnupg .`

func realTree(w *e2e.World) e2e.HomeTree { return unpackTree(w.T, w.Sh(packHome)) }

// The kernel marks a directory at its first look into it, which tar would take for a write.
func layerTree(w *e2e.World) e2e.HomeTree {
	return unpackTree(w.T, w.In(e2e.LayerSpace, `find "$HOME/" -size +9999999 >/dev/null; `+packHome))
}

func unpackTree(t testing.TB, archive string) e2e.HomeTree {
	t.Helper()
	tree := e2e.HomeTree{}
	for entries := tar.NewReader(strings.NewReader(archive)); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			delete(tree, ".")
			return tree
		}
		e2e.Must(t, err)
		contents, err := io.ReadAll(entries)
		e2e.Must(t, err)
		tree[path.Clean(header.Name)] = fmt.Sprintf("%c %o %s%q", header.Typeflag, header.Mode, header.Linkname, contents)
	}
}
