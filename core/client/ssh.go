package client

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/home/sshconfig"
	"example.com/quarters/core/launch/sshadapter"
	"example.com/quarters/platform/disk"
)

// anyServer is a name that no config mentions, and so gets the settings that hold for all.
const anyServer = "quarters-probe.invalid"

// resolver asks ssh about one home. Many repositories share a server, so it keeps the answers.
type resolver struct {
	env     hostenv.Env
	answers sync.Map
}

// connection is how ssh would reach a server.
type connection struct {
	sshadapter.Settings
	// keys are those that it would offer, as the paths of their private halves. One of the two halves exists.
	keys []string
}

// resolve takes the options of a core.sshCommand into account, and never runs that command.
func (r *resolver) resolve(sshCommand string, to hostgit.Address) (connection, error) {
	args := r.optionsOf(sshCommand)
	if to.Port != "" {
		args = append(args, "-p", to.Port)
	}
	args = append(args, "--", to.Host)
	ask := sync.OnceValues(func() (sshadapter.Settings, error) { return sshadapter.Resolve(r.env, args...) })
	known, _ := r.answers.LoadOrStore(strings.Join(args, "\x00"), ask)
	answer, err := known.(func() (sshadapter.Settings, error))()
	c := connection{Settings: answer}
	for _, named := range answer["identityfile"] {
		key := strings.TrimSuffix(r.expand(named, answer), ".pub")
		if filepath.IsAbs(key) && (disk.Exists(key) || disk.Exists(key+".pub")) && !slices.Contains(c.keys, key) {
			c.keys = append(c.keys, key)
		}
	}
	return c, err
}

// optionsOf gives none for a command that is not ssh itself, as its options may mean anything.
func (r *resolver) optionsOf(sshCommand string) []string {
	if !isPlainSSH(sshCommand) {
		return nil
	}
	words := sshconfig.Setting{Value: sshCommand}.Words()
	for i, word := range words {
		if strings.HasPrefix(word, "~/") {
			word = settings.ExpandHome(word, r.env["HOME"])
		}
		words[i] = os.Expand(word, func(name string) string { return r.env[name] })
	}
	return words[min(1, len(words)):]
}

func isPlainSSH(sshCommand string) bool {
	words := strings.Fields(sshCommand)
	return len(words) == 0 || filepath.Base(words[0]) == "ssh"
}

// expand fills in what ssh leaves until it connects.
func (r *resolver) expand(path string, s sshadapter.Settings) string {
	tokens := strings.NewReplacer("%%", "%", "%h", s.Get("hostname"), "%n", s.Get("host"), "%p", s.Get("port"), "%r", s.Get("user"), "%u", r.env["USER"])
	return tokens.Replace(strings.NewReplacer("${HOME}", r.env["HOME"]).Replace(path))
}

// serverName is an address's host without its user.
func serverName(a hostgit.Address) string { return a.Host[strings.LastIndexByte(a.Host, '@')+1:] }
