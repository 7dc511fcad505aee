package client

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/identity"
	"example.com/quarters/core/home/sshconfig"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

const largestKey = 1 << 20

func (s *study) shown(path string) string { return human.Tilde(path, s.home) }

func (s *study) leavePersonalKey(key string) {
	s.leave(Key, "%s, which is your personal one", s.shown(key))
}

// takeKey takes both halves and the certificate, as far as they exist, and returns the private half's name in the space.
func (s *study) takeKey(key string) (name string) {
	name = s.nameInSpace(key)
	for _, ending := range []string{"", ".pub", "-cert.pub"} {
		if disk.Exists(key + ending) {
			s.files[name+ending] = key + ending
		}
	}
	s.take(Key, "%s", s.shown(key))
	return name
}

func (s *study) takeFile(path string) (name string) {
	name = s.nameInSpace(path)
	s.files[name] = path
	return name
}

// nameInSpace keeps a file's place below the home, where a repository's own core.sshCommand may name it.
func (s *study) nameInSpace(path string) string {
	if name, err := s.store.Host.InHome(path); err == nil {
		return name
	}
	return ".ssh/elsewhere" + filepath.Clean(path)
}

// copyTo fills a home that is being built.
func (p *Plan) copyTo(home string) error {
	for name, source := range p.files {
		if err := copyPrivately(source, home, name); err != nil {
			return err
		}
	}
	err := cmp.Or(
		prepend(home, ".ssh/config", p.sshConfig()),
		prepend(home, ".ssh/known_hosts", strings.Join(p.knownHosts, "")),
		prepend(home, identity.SignersFile, p.signers),
		p.gnupg.copyTo(home, p.store.Host.Env),
		identity.Configure(home, p.gitSettings),
	)
	return cmp.Or(err, disk.SyncFileSystem(home))
}

// sshConfig ends with a section for all servers, so that what follows it in the file is for all of them, as it was.
func (p *Plan) sshConfig() string {
	var text strings.Builder
	for _, block := range p.servers {
		if len(block.lines) > 0 {
			fmt.Fprintf(&text, "Host %s\n\t%s\n\n", quoteIfNeeded(block.pattern), strings.Join(block.lines, "\n\t"))
		}
	}
	if text.Len() == 0 && len(p.anyServer.lines) == 0 {
		return ""
	}
	return text.String() + strings.Join(append([]string{"Host *"}, p.anyServer.lines...), "\n\t") + "\n"
}

func quoteIfNeeded(word string) string {
	if human.ShellWord(word) == word {
		return word
	}
	return sshconfig.Quote(word)
}

// copyPrivately follows the host's links, and overwrites nothing of a template's.
func copyPrivately(source, home, name string) error {
	data, err := disk.Read(source, largestKey)
	if err != nil {
		return err
	}
	there, err := readOwn(home, name)
	if err != nil {
		return err
	}
	if len(there) > 0 && !bytes.Equal(there, data) {
		return fault.New(fault.AlreadyExists, "the template brings another ~/%s", name).WithHint("save a template without credentials")
	}
	return os.WriteFile(home+"/"+name, data, 0o600)
}

// prepend goes before a template's own lines, since ssh takes the first value that it finds.
func prepend(home, name, text string) error {
	if text == "" {
		return nil
	}
	there, err := readOwn(home, name)
	if err != nil {
		return err
	}
	return os.WriteFile(home+"/"+name, append([]byte(text), there...), 0o600)
}

// readOwn makes a file's directory, and returns what a template has put in the file.
func readOwn(home, name string) ([]byte, error) {
	path := home + "/" + name
	if err := identity.CheckOwn(home, path); err != nil {
		return nil, err
	}
	data, err := disk.Read(path, largestKey)
	if disk.Missing(err) {
		return nil, os.MkdirAll(filepath.Dir(path), 0o700)
	}
	return data, err
}
