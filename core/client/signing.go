package client

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/identity"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
)

// signingSettings go with a signing key.
var signingSettings = []string{
	"commit.gpgsign", "tag.gpgsign", "tag.forcesignannotated", "push.gpgsign",
	"gpg.format", "gpg.program", "gpg.openpgp.program", "gpg.ssh.program", "gpg.x509.program",
}

// takeSigning takes a key that is the directory's own, and only then the settings that would use it.
func (s *study) takeSigning(there identity.Git) (err error) {
	if s.Setup.Identity.SSHKey || (!there.Signs() && there.Get("user.signingkey") == "") {
		return nil
	}
	var key string
	switch there.SigningFormat() {
	case "ssh":
		key = s.takeSSHSigningKey(there)
	case "openpgp":
		key, err = s.takeGnuPGKey(there)
	default:
		key = s.takeOtherSigningKey(there)
	}
	if key == "" {
		return err
	}
	s.take(Signing, "with %s", key)
	s.gitSettings = append(s.gitSettings, gitconfig.Set("user.signingkey", key))
	for _, name := range signingSettings {
		if value := there.Get(name); value != "" {
			s.gitSettings = append(s.gitSettings, gitconfig.Set(name, value))
		}
	}
	return nil
}

// sshSigningKey returns the path of the key's private half. For a key that is written out and is in no file, it returns that text.
func (s *study) sshSigningKey(git identity.Git) string {
	key := git.Get("user.signingkey")
	if git.SigningFormat() != "ssh" {
		return ""
	}
	if strings.HasPrefix(key, "~/") || filepath.IsAbs(key) {
		return strings.TrimSuffix(settings.ExpandHome(key, s.home), ".pub")
	}
	for _, public := range identity.PublicKeys(s.home) {
		if slices.Equal(marksOf(public.Text), marksOf(key)) {
			return s.home + "/.ssh/" + strings.TrimSuffix(public.File, ".pub")
		}
	}
	return key
}

func (s *study) takeSSHSigningKey(there identity.Git) (value string) {
	key := s.sshSigningKey(there)
	switch ownProgram := there.Get("gpg.ssh.program") != ""; {
	case s.personal.hasKey(key):
		s.leave(Signing, "with %s, which is your personal key", s.shown(key))
		return ""
	case !disk.Exists(key) && !ownProgram:
		s.leave(Signing, "with %s, whose private half is not in a file", cmp.Or(s.shown(key), "a key of your agent"))
		return ""
	case !filepath.IsAbs(key):
		return key
	}
	value = "~/" + s.takeKey(key)
	// With this file git log can verify the space's own signatures.
	if public, err := disk.Read(key+".pub", largestKey); err == nil && s.Setup.Identity.Email != "" {
		s.signers = identity.SignerLine(s.Setup.Identity.Email, public)
		s.gitSettings = append(s.gitSettings, gitconfig.Set("gpg.ssh.allowedsignersfile", "~/"+identity.SignersFile))
	}
	if !disk.Exists(key) {
		return value + ".pub"
	}
	return value
}

// takeOtherSigningKey takes only the name of a key that its program keeps.
func (s *study) takeOtherSigningKey(there identity.Git) (value string) {
	if there.SigningKey() == s.personal.git.SigningKey() {
		s.leave(Signing, "with %s, which is your personal key", there.SigningKey())
		return ""
	}
	return there.SigningKey()
}

// gnupgKey is a key of the host's GnuPG, with its subkeys.
type gnupgKey struct {
	fingerprint string
	files       []string // of its private parts, which a passphrase goes on protecting
	public      []byte
}

func (s *study) takeGnuPGKey(there identity.Git) (value string, err error) {
	key := s.findGnuPGKey(there.SigningKey())
	switch {
	case len(key.files) == 0:
		s.leave(Signing, "with %s, which your GnuPG has no private key for", there.SigningKey())
		return "", nil
	case key.fingerprint == s.findGnuPGKey(s.personal.git.SigningKey()).fingerprint:
		s.leave(Signing, "with %s, which is your personal key", there.SigningKey())
		return "", nil
	}
	if key.public, err = gnupg(s.env, "--export", key.fingerprint).Output(); err != nil {
		return "", fmt.Errorf("export the public key %s: %w", key.fingerprint, err)
	}
	s.gnupg = key
	return cmp.Or(there.Get("user.signingkey"), key.fingerprint), nil
}

// findGnuPGKey returns the first key of that name which has a private part.
func (s *study) findGnuPGKey(name string) (key gnupgKey) {
	if name == "" {
		return key
	}
	const valueField = 9
	dir := cmp.Or(s.env["GNUPGHOME"], s.home+"/.gnupg")
	records, _ := gnupg(s.env, "--with-colons", "--with-keygrip", "--list-keys", "--", name).Output() // it fails if there is none
	for record := range strings.Lines(string(records)) {
		fields := strings.Split(record, ":")
		switch {
		case len(fields) <= valueField:
		case fields[0] == "pub" && len(key.files) > 0:
			return key
		case fields[0] == "pub":
			key = gnupgKey{}
		case fields[0] == "fpr":
			key.fingerprint = cmp.Or(key.fingerprint, fields[valueField])
		case fields[0] == "grp":
			if file := dir + "/private-keys-v1.d/" + fields[valueField] + ".key"; disk.Exists(file) {
				key.files = append(key.files, file)
			}
		}
	}
	return key
}

// copyTo needs no passphrase, unlike an export of the secret key, and starts no agent.
func (key gnupgKey) copyTo(home string, env hostenv.Env) error {
	if key.fingerprint == "" {
		return nil
	}
	for _, file := range key.files {
		if err := copyPrivately(file, home, ".gnupg/private-keys-v1.d/"+filepath.Base(file)); err != nil {
			return err
		}
	}
	// gpg looks for an agent's socket in its directory, and fails where that path is too long for one.
	short, err := os.MkdirTemp("/tmp", "quarters-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(short)
	if err := os.Symlink(home+"/.gnupg", short+"/gnupg"); err != nil {
		return err
	}
	const ultimateTrust = ":6:\n"
	for _, step := range [][2]string{{"--import", string(key.public)}, {"--import-ownertrust", key.fingerprint + ultimateTrust}} {
		cmd := gnupg(env, "--no-autostart", "--homedir", short+"/gnupg", step[0])
		cmd.Stdin = strings.NewReader(step[1])
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("copy the key %s: %s", key.fingerprint, cmp.Or(strings.TrimSpace(string(output)), err.Error()))
		}
	}
	return nil
}

func gnupg(env hostenv.Env, args ...string) *exec.Cmd {
	program, err := proc.Look("gpg", env["PATH"])
	cmd := exec.Command(program, append([]string{"--batch", "--quiet"}, args...)...)
	cmd.Env, cmd.Err = env.List(), err
	return cmd
}
