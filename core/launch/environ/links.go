package environ

import (
	"crypto/rand"
	"os"
	"strconv"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/text/human"
)

// Launches of one space may see its home at different paths at once, so a link
// that leads into the home is named after the path that it takes. Confinement counts too:
// GnuPG keeps a directory under /run/user for each name, and a confined launch must
// find none there, as it could not write to it.
func (s Spec) gnupgLink() string {
	if s.Seal == "" {
		return s.RuntimeDir + "/" + assets.GnuPGLink
	}
	return s.RuntimeDir + "/" + assets.GnuPGLink + "-" + statefile.Digest(strconv.FormatBool(s.Confined) + s.Home)[:8]
}

// PlainHome returns a path to the home that needs no quoting in a shell, a config file or
// PATH: the home itself if possible, else a link that MakeFiles makes.
func PlainHome(runtimeDir, home string) string {
	if human.ShellWord(home) == home && !strings.Contains(home, ":") {
		return home
	}
	return runtimeDir + "/home-" + statefile.Digest(home)[:8]
}

// Put writes a runtime file in one step, as other launches may be reading it.
func Put(path string, data []byte, mode os.FileMode) error {
	return swapIn(path, func(staged string) error { return os.WriteFile(staged, data, mode) })
}

func link(target, path string) error {
	return swapIn(path, func(staged string) error { return os.Symlink(target, staged) })
}

func swapIn(path string, create func(staged string) error) error {
	staged := path + "." + rand.Text()
	err := create(staged)
	if err == nil {
		err = os.Rename(staged, path)
	}
	if err != nil {
		_ = os.Remove(staged)
	}
	return err
}
