package lender

import (
	"os"
	"path/filepath"
	"strings"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/platform/disk"
)

// signerLists are the files of public keys by which git checks an ssh signature.
// A run may have written the project's config, so a file that it names must have the word in its name.
var signerLists = []struct{ key, word string }{
	{"allowedsignersfile", "signers"},
	{"revocationfile", "revo"},
}

// copySignerLists gives the run a copy of each list that is in the home, where it may be hidden,
// and returns the settings that name the copies. It gives none unless it can give all,
// since git trusts a revoked key when it cannot find the list of those.
func (l *lender) copySignerLists() (copies []gitconfig.Setting, err error) {
	const longest = 16 << 20
	for _, list := range signerLists {
		setting := l.project.Config.Last("gpg.ssh." + list.key)
		path := settings.ExpandHome(setting.Value, string(l.Home))
		inHome := filepath.IsAbs(path) && hostgit.LeadsInto(path, []string{string(l.Home)})
		if !inHome || hostgit.LeadsInto(path, statefile.Paths(l.Writable)) {
			continue // the run reads it by itself
		}
		resolved, err := filepath.EvalSymlinks(path)
		if err != nil {
			continue // nor does the host's git find it
		}
		if setting.Project && !strings.Contains(strings.ToLower(filepath.Base(resolved)), list.word) {
			return nil, nil
		}
		keys, err := disk.Read(resolved, longest)
		if err != nil {
			return nil, nil
		}
		copied := string(l.Shared) + "/" + list.key
		if err := os.WriteFile(copied, keys, 0o600); err != nil {
			return nil, err
		}
		copies = append(copies, gitconfig.Setting{Section: "gpg", Subsection: "ssh", Key: list.key, Value: copied})
	}
	return copies, nil
}
