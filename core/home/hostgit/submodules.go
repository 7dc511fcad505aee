package hostgit

import (
	"path/filepath"
	"strings"
)

type submodule struct{ name, path string }

// submodules lists those of a .gitmodules.
func (c Config) submodules() (modules []submodule) {
	for _, setting := range c {
		if section, name, key := setting.Parts(); section == "submodule" && key == "path" && filepath.IsLocal(setting.Value) {
			modules = append(modules, submodule{name, setting.Value})
		}
	}
	return modules
}

// origin is the remote that a clone of the submodule gets.
func (c Config) origin(prefix string, module submodule) Remotes {
	base := c.Get("remote.origin.url")
	if names := c.remoteNames(); base == "" && len(names) > 0 {
		base = c.Get("remote." + names[0] + ".url")
	}
	url := c.Get("submodule." + module.name + ".url")
	if url == "" {
		return nil
	}
	return c.remote(prefix+module.path+"/origin", []string{resolveURL(base, url)}, nil)
}

// resolveURL reads a submodule's URL, which may be relative to that of its project.
func resolveURL(base, url string) string {
	if !strings.HasPrefix(url, "./") && !strings.HasPrefix(url, "../") {
		return url
	}
	base, separator := strings.TrimSuffix(base, "/"), "/"
	for {
		step, rest, _ := strings.Cut(url, "/")
		if step != "." && step != ".." {
			return base + separator + url
		}
		url = rest
		if step == ".." {
			last := strings.LastIndexByte(base, '/')
			if last < 0 {
				last, separator = strings.LastIndexByte(base, ':'), ":"
			}
			if last < 0 || strings.HasSuffix(base[:last], ":/") {
				return "" // it would leave the server
			}
			base = base[:last]
		}
	}
}
