package lender

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
)

// signer is how the host signs a project's commits.
type signer struct {
	config       hostgit.Config
	format       string
	usualProgram string
}

// The settings that make git sign unasked.
var signingSwitches = []string{"commit.gpgsign", "tag.gpgsign", "tag.forcesignannotated"}

// newSigner is nil if the host does not sign.
func newSigner(config hostgit.Config) *signer {
	format := cmp.Or(config.Get("gpg.format"), "openpgp")
	program := map[string]string{"openpgp": "gpg", "x509": "gpgsm", "ssh": "ssh-keygen"}[format]
	if program == "" || (!slices.ContainsFunc(signingSwitches, config.On) && config.Get("user.signingkey") == "") {
		return nil
	}
	return &signer{config, format, program}
}

// settings make git in the space sign whenever it would on the host, by that program.
func (s *signer) settings(program string) string {
	text := fmt.Sprintf("[gpg]\nformat = %s\n[gpg %[1]q]\nprogram = %s\n", s.format, gitconfig.Quote(program))
	for _, key := range signingSwitches {
		section, name, _ := strings.Cut(key, ".")
		text += fmt.Sprintf("[%s]\n%s = %t\n", section, name, s.config.On(key))
	}
	if s.format == "ssh" && s.config.Get("user.signingkey") == "" {
		text += "[user]\nsigningKey = lent\n" // or git would look for one; the host picks the key
	}
	return text
}

func (l *lender) sign(c *call) wire.Result {
	switch {
	case l.signer == nil:
		return l.refuse("signing is not lent")
	case !slices.ContainsFunc(l.gitDirs(), func(dir string) bool { return disk.Within(string(c.Dir), dir) }):
		return l.refuse("signing is lent for the project alone")
	case !isCommitOrTag(string(c.Data)):
		return l.refuse("only commits and tags are signed")
	}
	sign, hint := l.signer.byGPG, "unlock it there first, or use a graphical pinentry"
	if l.signer.format == "ssh" {
		sign, hint = l.signer.bySSH, "run ssh-add there"
	}
	var log bytes.Buffer
	signature, err := sign(c, &log)
	if err != nil {
		lines := strings.Split(strings.TrimSpace(log.String()), "\n")
		said := strings.TrimPrefix(strings.TrimSpace(lines[len(lines)-1]), "Enter passphrase: ") // which nobody was asked
		return l.refuse("the host could not sign (%s). If the key has a passphrase, %s", cmp.Or(said, err.Error()), hint)
	}
	return wire.Result{Data: signature, Log: log.Bytes()}
}

// gitDirs are the outermost of the project's, and their copies in a layer that catches them.
func (l *lender) gitDirs() (dirs []string) {
	if l.Copy != "" {
		return []string{string(l.CopySeenAt) + "/.git"}
	}
	for _, dir := range l.project.GitDirs {
		if slices.ContainsFunc(dirs, func(outer string) bool { return disk.Within(dir, outer) }) {
			continue
		}
		dirs = append(dirs, dir)
		if rest, inHome := disk.Below(dir, string(l.Home)); inHome {
			dirs = append(dirs, filepath.Join(string(l.View), rest))
		}
	}
	return slices.Compact(dirs)
}

// isCommitOrTag goes by the headers that git requires, so that the signature is good for nothing else.
func isCommitOrTag(payload string) bool {
	const id, person = `[0-9a-f]{40}([0-9a-f]{24})?\n`, `[^\n]*> -?\d+ [+-]\d+\n`
	return regexp.MustCompile(`\A(tree ` + id + `(parent ` + id + `)*author ` + person + `committer ` + person +
		`|object ` + id + `type (commit|tag|tree|blob)\ntag [^\n]+\ntagger ` + person + `)`).MatchString(payload)
}

func (s *signer) program() string {
	keys := []string{"gpg." + s.format + ".program"}
	if s.format == "openpgp" {
		keys = append(keys, "gpg.program")
	}
	return settings.ExpandHome(cmp.Or(s.config.Get(keys...), s.usualProgram), os.Getenv("HOME"))
}

func (s *signer) byGPG(c *call, log io.Writer) ([]byte, error) {
	committer := func(part string) string {
		return cmp.Or(os.Getenv("GIT_COMMITTER_"+strings.ToUpper(part)), s.config.Get("committer."+part), s.config.Get("user."+part))
	}
	key := cmp.Or(s.config.Get("user.signingkey"), committer("name")+" <"+committer("email")+">")
	gpg := c.onHost(s.program(), "--status-fd=2", "-bsau", key)
	gpg.Stdin, gpg.Stderr = bytes.NewReader(c.Data), log
	return gpg.Output()
}

// bySSH uses files as git does, since password managers' signers expect just that.
func (s *signer) bySSH(c *call, log io.Writer) ([]byte, error) {
	dir, err := os.MkdirTemp(".", "sign")
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	key := s.config.Get("user.signingkey")
	if key == "" {
		find := c.onHost(proc.Shell, "-c", s.config.Get("gpg.ssh.defaultkeycommand"))
		find.Stderr = log
		keys, err := find.Output()
		key, _, _ = strings.Cut(string(keys), "\n")
		if key == "" {
			return nil, cmp.Or(err, errors.New("user.signingKey is not set"))
		}
		key = "key::" + strings.TrimPrefix(key, "key::")
	}
	if public, literal := strings.CutPrefix(key, "key::"); literal || strings.HasPrefix(key, "ssh-") {
		key = dir + "/key"
		err = os.WriteFile(key, []byte(public), 0o600)
	}
	keygen := c.onHost(s.program(), "-Y", "sign", "-n", "git", "-f", settings.ExpandHome(key, os.Getenv("HOME")), dir+"/payload")
	keygen.Stderr = log
	if err := cmp.Or(err, os.WriteFile(dir+"/payload", c.Data, 0o600)); err != nil {
		return nil, err
	}
	if err := keygen.Run(); err != nil {
		return nil, err
	}
	return os.ReadFile(dir + "/payload.sig")
}
