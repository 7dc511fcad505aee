package dotfiles

import (
	"context"
	"path"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/hostgit"
)

// isPublished reports whether a file of a shell framework is just as everybody gets it. Its examples
// of tokens cannot be told from real ones by their looks, but nothing in it is the user's.
func (c *collection) isPublished(name string, data []byte) bool {
	for top := path.Dir(name); top != "."; top = path.Dir(top) {
		config, _ := gitconfig.Read(c.RealHome, c.path(top+"/.git/config"))
		if isPublicFramework(config.Get("remote.origin.url")) {
			git := gitdir.Git{Host: hostenv.Host{Env: c.Moves}, Top: c.path(top)}
			blobs := git.Blobs(context.Background(), "refs/remotes/origin/master")
			return gitdir.IsBlob(blobs[strings.TrimPrefix(name, top+"/")], data)
		}
	}
	return false
}

func isPublicFramework(url string) bool {
	address, _, ok := hostgit.ParseAddress(url)
	repository := strings.ToLower(strings.TrimSuffix(strings.Trim(address.Path, "/"), ".git"))
	return ok && strings.TrimPrefix(address.Host, "git@") == "github.com" && slices.Contains(assets.PublicFrameworks, repository)
}
