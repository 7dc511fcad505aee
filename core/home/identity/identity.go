// Package identity reads and sets up who a home says you are: its git author, its signing and its ssh keys.
package identity

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/platform/disk"
)

// Author is a name and an address for commits. Either may be empty.
type Author struct {
	Name  string `json:"name,omitempty"`
	Email string `json:"email,omitempty"`
}

// String spells the author as git does.
func (a Author) String() string {
	if a.Email == "" {
		return a.Name
	}
	return strings.TrimSpace(a.Name + " <" + a.Email + ">")
}

// Missing names the setting without which there is no whole author, if one is missing.
func (a Author) Missing() string {
	switch {
	case a.Email == "":
		return "user.email"
	case a.Name == "":
		return "user.name"
	}
	return ""
}

// CheckName accepts a name that git would keep as it is, or none.
func CheckName(name string) error {
	blank := name != "" && strings.TrimSpace(name) == ""
	if blank || strings.ContainsAny(name, "<>") || strings.ContainsFunc(name, unicode.IsControl) {
		return fault.New(fault.InvalidInput, "git cannot use %q as a name", name).WithHint("give one line of text, without < and >")
	}
	return nil
}

// CheckEmail accepts an address, or none.
func CheckEmail(email string) error {
	odd := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '<' || r == '>' }
	user, domain, _ := strings.Cut(email, "@")
	if email != "" && (user == "" || domain == "" || strings.ContainsFunc(email, odd)) {
		return fault.New(fault.InvalidInput, "%q is not an email address", email).WithHint("write it like you@example.com")
	}
	return nil
}

// Git is a user's own git settings.
type Git struct {
	gitconfig.Config
	home       string
	configHome string // as XDG_CONFIG_HOME
}

// GitIn reads the git settings of a clean home.
func GitIn(home string) Git { return GitOf(map[string]string{"HOME": home}) }

// GitFrom wraps settings that git itself has listed for a home.
func GitFrom(config gitconfig.Config, home string) Git { return Git{config, home, home + "/.config"} }

// GitOf reads the git settings that an environment leads to.
func GitOf(env map[string]string) Git {
	config, _ := gitconfig.Read(env["HOME"], gitconfig.GlobalPaths(env)...)
	return Git{config, env["HOME"], cmp.Or(env["XDG_CONFIG_HOME"], env["HOME"]+"/.config")}
}

// Author is who commits are by, unless a repository says otherwise.
func (g Git) Author() Author {
	return Author{cmp.Or(g.Get("author.name"), g.Get("user.name")), cmp.Or(g.Get("author.email"), g.Get("user.email"))}
}

// IgnoreFile is the global ignore file. It need not exist.
func (g Git) IgnoreFile() string {
	path := cmp.Or(g.Get("core.excludesfile"), g.configHome+"/git/ignore")
	if strings.HasPrefix(path, "~/") {
		return g.home + path[1:]
	}
	return path
}

// Signs reports whether commits or tags are signed unasked.
func (g Git) Signs() bool { return g.IsTrue("commit.gpgsign") || g.IsTrue("tag.gpgsign") }

// SigningFormat is openpgp, ssh or x509.
func (g Git) SigningFormat() string { return strings.ToLower(cmp.Or(g.Get("gpg.format"), "openpgp")) }

// SigningKey names the key that signs. Unless one is set, GnuPG picks it by the author's address.
func (g Git) SigningKey() string {
	key := g.Get("user.signingkey")
	if email := g.Author().Email; key == "" && email != "" && g.SigningFormat() != "ssh" {
		return "<" + email + ">"
	}
	return key
}

// MissingSigningKey says why commits or tags that are to be signed cannot be, if they cannot.
func (g Git) MissingSigningKey() error {
	key, format := g.Get("user.signingkey"), g.SigningFormat()
	switch {
	case !g.Signs(), format == "x509":
	case format != "ssh":
		if keys, _ := disk.List(g.home + "/.gnupg/private-keys-v1.d"); len(keys) == 0 {
			return errors.New("its GnuPG has no private key")
		}
	case key == "" && g.Get("gpg.ssh.defaultkeycommand") == "":
		return errors.New("user.signingkey is not set")
	case strings.HasPrefix(key, "~/") && !disk.Readable(g.home+key[1:]), filepath.IsAbs(key) && !disk.Readable(key):
		return fmt.Errorf("there is no key at %s", key)
	}
	return nil
}

// IsAuthorOrSigning reports whether a setting says who the author is, or how commits are signed.
func IsAuthorOrSigning(s gitconfig.Setting) bool {
	switch s.Section {
	case "user":
		return s.Key != "useconfigonly"
	case "author", "committer", "gpg", "sendemail":
		return true
	}
	return slices.Contains([]string{"format.from", "commit.gpgsign", "tag.gpgsign", "tag.forcesignannotated", "push.gpgsign"}, s.Name())
}

// SaysWhoYouAre reports whether a setting decides the author, the signing, or how git logs in.
func SaysWhoYouAre(s gitconfig.Setting) bool {
	return IsAuthorOrSigning(s) || s.Section == "credential" || s.Name() == "core.sshcommand"
}

// PublicKey is the public half of an ssh key.
type PublicKey struct{ File, Text string }

// PublicKeys lists those in a home's .ssh.
func PublicKeys(home string) (keys []PublicKey) {
	const largest = 16 << 10
	entries, _ := disk.List(home + "/.ssh")
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".pub") {
			continue
		}
		// A private key under such a name must not reach the screen.
		data, _ := disk.Read(home+"/.ssh/"+entry.Name(), largest)
		if text := strings.TrimSpace(string(data)); text != "" && !strings.Contains(text, "\n") && !strings.Contains(text, "PRIVATE KEY") {
			keys = append(keys, PublicKey{entry.Name(), text})
		}
	}
	return keys
}

// SharedConfigs lists the git and ssh configs of a home that are links into another home, outside the first.
func SharedConfigs(home string, otherHome func() (string, error)) (names []string) {
	for _, chain := range [][]string{{".gitconfig"}, {".config", ".config/git", ".config/git/config"}, {".ssh", ".ssh/config"}} {
		// Every launch asks, and as a rule nothing is a link.
		if !passesLink(home, chain) {
			continue
		}
		name := chain[len(chain)-1]
		target, _ := disk.Resolve(home + "/" + name)
		other, err := otherHome()
		theirs, _ := disk.Resolve(other + "/" + name)
		if err == nil && !disk.Within(target, home) && (disk.Within(target, other) || target == theirs) {
			names = append(names, name)
		}
	}
	return names
}

// passesLink follows names that each lie in the one before, for as long as they exist.
func passesLink(home string, chain []string) bool {
	for _, name := range chain {
		info, _ := disk.Lookup(home + "/" + name)
		if info == nil || info.Mode().Type() == fs.ModeSymlink {
			return info != nil
		}
	}
	return false
}

func isLink(path string) bool {
	info, _ := disk.Lookup(path)
	return info != nil && info.Mode().Type() == fs.ModeSymlink
}
