package identity

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
)

// KeyFile is the key that SetUp makes, below the home. ssh offers it unasked.
const KeyFile = ".ssh/id_ed25519"

// SignersFile lists the keys whose signatures git log accepts.
const SignersFile = ".ssh/allowed_signers"

// Request is an identity to set up.
type Request struct {
	Author
	SSHKey bool // make a key, and sign commits with it
}

// Check accepts a request that SetUp can meet.
func (r Request) Check(searchPath string) error {
	if _, err := proc.Look("ssh-keygen", searchPath); err != nil && r.SSHKey {
		return fault.New(fault.Unsupported, "a key cannot be made without ssh-keygen").WithHint("install the OpenSSH client")
	}
	return cmp.Or(CheckName(r.Name), CheckEmail(r.Email))
}

// SetUp gives a new home its identity, durably. A key with no address is labelled with fallback.
func (r Request) SetUp(home, searchPath, fallback string) error {
	var wanted []gitconfig.Setting
	set := func(section, subsection, key, value string) {
		if value != "" {
			wanted = append(wanted, gitconfig.Setting{Section: section, Subsection: subsection, Key: key, Value: value})
		}
	}
	set("user", "", "name", r.Name)
	set("user", "", "email", r.Email)
	if r.SSHKey {
		if err := makeKey(home, searchPath, cmp.Or(r.Email, fallback)); err != nil {
			return err
		}
		set("user", "", "signingkey", "~/"+KeyFile)
		set("commit", "", "gpgsign", "true")
		set("gpg", "", "format", "ssh")
		set("gpg", "ssh", "allowedsignersfile", "~/"+SignersFile)
	}
	return Configure(home, wanted)
}

// Configure puts settings in the git config of a new home, in place of any of the same names.
func Configure(home string, wanted []gitconfig.Setting) error {
	if len(wanted) == 0 {
		return nil
	}
	path := home + "/.gitconfig"
	if err := CheckOwn(home, path); err != nil {
		return err
	}
	return gitconfig.Edit(path, func(text []byte) ([]byte, error) {
		text = gitconfig.Without(text, func(s gitconfig.Setting) bool {
			return slices.ContainsFunc(wanted, func(w gitconfig.Setting) bool { return w.Name() == s.Name() })
		})
		if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
			text = append(text, '\n')
		}
		return append(text, gitconfig.Text(wanted...)...), nil
	})
}

// CheckOwn accepts a path for a write in a new home. A template may bring a link to the host's config, which a write would follow.
func CheckOwn(home, path string) error {
	if target, err := disk.Resolve(path); err != nil || !disk.Within(target, home) || isLink(target) {
		return fault.New(fault.InvalidInput, "the new space's %s is a link out of it, so no identity can be set up there", human.Tilde(path, home)).
			WithHint("replace the link in the template's source with the dotfiles setting, and save the template again")
	}
	return nil
}

func makeKey(home, searchPath, label string) error {
	key := home + "/" + KeyFile
	if err := CheckOwn(home, key); err != nil {
		return err
	}
	if disk.Exists(key) || disk.Exists(key+".pub") {
		return fault.New(fault.AlreadyExists, "the template brings a key of its own, ~/%s", KeyFile).WithHint("leave out --ssh-key, or save a template without credentials")
	}
	program, err := proc.Look("ssh-keygen", searchPath)
	if err != nil {
		return err
	}
	if output, err := exec.Command(program, "-q", "-t", "ed25519", "-N", "", "-C", label, "-f", key).CombinedOutput(); err != nil {
		return fmt.Errorf("ssh-keygen failed: %s", cmp.Or(strings.TrimSpace(string(output)), err.Error()))
	}
	public, err := os.ReadFile(key + ".pub")
	if err != nil {
		return err
	}
	// With this file git log can verify the space's own signatures.
	if signers := home + "/" + SignersFile; !disk.Exists(signers) {
		err = disk.WriteSynced(signers, []byte(SignerLine(label, public)))
	}
	return cmp.Or(err, disk.SyncAll([]string{key, key + ".pub", filepath.Dir(key)}))
}

// SignerLine is a line of SignersFile.
func SignerLine(address string, publicKey []byte) string {
	return address + ` namespaces="git" ` + strings.TrimSpace(string(publicKey)) + "\n"
}

// NewPublicKey returns the public half of the key that SetUp made.
func NewPublicKey(home string) string {
	text, _ := os.ReadFile(home + "/" + KeyFile + ".pub")
	return strings.TrimSpace(string(text))
}
