package losses

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"

	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// contents is what a clean home holds that may be nowhere else. Paths are below the home.
type contents struct {
	repositories []string
	privateKeys  []string
	ownFiles     []string // the entries at the top that hold files of the user's, outside repositories
}

// search leaves repositories to git, and passes over what tools can fetch or make again.
func search(home string) (found contents, complete bool) {
	const mostEntries = 2_000_000
	table := pathtable.New()
	err := disk.Walk(home, mostEntries, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == "node_modules" || entry.Name() == ".git" || (entry.IsDir() && table.Of(name).IsNoise()) {
			return fs.SkipDir
		}
		if entry.IsDir() && isRepository(home+"/"+name) {
			found.repositories = append(found.repositories, name)
		}
		if entry.Type().IsRegular() {
			found.addFile(home, name)
		}
		return nil
	})
	return found, err == nil
}

func isRepository(dir string) bool {
	bare := disk.Exists(dir+"/HEAD") && disk.IsDir(dir+"/objects")
	return bare || disk.Exists(dir+"/.git")
}

func (c *contents) addFile(home, name string) {
	top, _, inDir := strings.Cut(name, "/")
	if inDir {
		top += "/"
	}
	// Tools keep their state below a dot, or in Library.
	ofTools := strings.HasPrefix(name, ".") || top == "Library/"
	inRepository := func(dir string) bool { return dir != "." && disk.Within(name, dir) }
	switch {
	case isPrivateKey(home, name):
		c.privateKeys = append(c.privateKeys, name)
	case !ofTools && !slices.Contains(c.ownFiles, top) && !slices.ContainsFunc(c.repositories, inRepository):
		c.ownFiles = append(c.ownFiles, top)
	}
}

// isPrivateKey reads only the files whose place or name suggests a key.
func isPrivateKey(home, name string) bool {
	if path.Dir(name) == ".gnupg/private-keys-v1.d" {
		return true
	}
	likely := disk.Within(name, ".ssh") || strings.HasPrefix(path.Base(name), "id_") ||
		slices.Contains([]string{".pem", ".key", ".p8", ".asc"}, path.Ext(name))
	if !likely {
		return false
	}
	const largestKey = 1 << 20
	data, _ := disk.Read(home+"/"+name, largestKey)
	return bytes.Contains(data, []byte("PRIVATE KEY"))
}
