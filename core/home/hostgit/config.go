// Package hostgit reads how git is set up on the host for a project: its settings and its
// remotes. A run can write the project's own config, and an earlier one may have, so
// nothing is taken from there that names a command or changes who gets a login.
package hostgit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/platform/disk"
)

// Setting is one value, under its key as git spells it: in lower case, but for a subsection.
type Setting struct {
	Key, Value string
	Project    bool // it comes from a file that a run can write
}

// SSHCommand is the key that names git's ssh.
const SSHCommand = "core.sshcommand"

// Config is settings in git's order, where the last wins.
type Config []Setting

// ReadConfig asks git for all that applies in a directory. Listing it runs none of it.
// A client's identity is left out: only a layer that stands on that client may borrow its keys.
func ReadConfig(dir string, writable []string) (Config, error) {
	// An include may name a pipe, which git would wait for.
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	listed, err := List(exec.CommandContext(ctx, "git", "-C", dir), dir)
	isWritable := map[string]bool{"": false}
	var config Config
	for _, s := range listed {
		if gitconfig.IsBoundIdentity(s.File) {
			continue
		}
		if _, known := isWritable[s.File]; !known {
			isWritable[s.File] = LeadsInto(s.File, writable)
		}
		config = append(config, Setting{s.Key, s.Value, s.Local || isWritable[s.File]})
	}
	return config, err
}

// Listed is a setting, and where git found it.
type Listed struct {
	Key, Value string
	File       string // empty if it came from a variable
	Local      bool   // it is the repository's own
}

// List has a git command, which has no subcommand yet, list all the settings that apply in its directory.
func List(git *exec.Cmd, dir string) (all []Listed, err error) {
	git.Args = append(git.Args, "config", "--list", "--null", "--show-scope", "--show-origin")
	output, err := git.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && len(failed.Stderr) > 0 {
		reason, _, _ := strings.Cut(string(failed.Stderr), "\n")
		err = errors.New(reason)
	}
	if err != nil {
		return nil, fmt.Errorf("read git's config in %s: %w", dir, err)
	}
	for fields := strings.Split(string(output), "\x00"); len(fields) > 3; fields = fields[3:] {
		scope, origin := fields[0], fields[1]
		key, value, valued := strings.Cut(fields[2], "\n")
		if !valued {
			value = "true"
		}
		file, isFile := strings.CutPrefix(origin, "file:")
		if !isFile {
			file = ""
		}
		all = append(all, Listed{key, value, file, scope == "local" || scope == "worktree"})
	}
	return all, nil
}

// LeadsInto reports whether a path, or a link on its way, is in one of the directories.
func LeadsInto(path string, dirs []string) bool {
	resolved, _ := disk.Resolve(path)
	return slices.ContainsFunc(append(disk.LinksTo(path), resolved), func(step string) bool {
		return slices.ContainsFunc(dirs, func(dir string) bool { return disk.Within(step, dir) })
	})
}

// Parts splits the key.
func (s Setting) Parts() (section, subsection, name string) {
	section, name, _ = strings.Cut(s.Key, ".")
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		subsection, name = name[:dot], name[dot+1:]
	}
	return section, subsection, name
}

// Get returns the last value of any of the keys.
func (c Config) Get(keys ...string) string { return c.Last(keys...).Value }

// Last returns the setting that holds for any of the keys, or an empty one.
func (c Config) Last(keys ...string) Setting {
	for _, setting := range slices.Backward(c) {
		if slices.Contains(keys, setting.Key) {
			return setting
		}
	}
	return Setting{}
}

// All returns each value of a key. An empty one clears those before it.
func (c Config) All(key string) (values []string) {
	for _, setting := range c {
		if setting.Key == key {
			values = append(values, setting.Value)
			if setting.Value == "" {
				values = nil
			}
		}
	}
	return values
}

// On reports whether a switch is set.
func (c Config) On(key string) bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(c.Get(key)))
}

// Trusted leaves out what the host must not take from the project.
func (c Config) Trusted() Config {
	return slices.DeleteFunc(slices.Clone(c), func(s Setting) bool { return s.Project && !s.harmless() })
}

func (s Setting) ignored() bool {
	section, _, name := s.Parts()
	matters := section == "http" || section == "credential" || (section == "gpg" && name == "program") || s.Key == SSHCommand
	return matters && s.Project && !s.harmless()
}

func (s Setting) harmless() bool {
	section, _, name := s.Parts()
	switch section + "." + name {
	case "user.name", "user.email", "user.signingkey", "gpg.format", "commit.gpgsign", "tag.gpgsign", "tag.forcesignannotated",
		"gpg.allowedsignersfile", "gpg.revocationfile",
		"credential.username", "credential.usehttppath", "http.version", "http.postbuffer", "http.sslcainfo":
		return true
	case "http.extraheader":
		return strings.HasPrefix(strings.ToLower(s.Value), "authorization:")
	case "credential.helper":
		return slices.Contains([]string{"", "store", "cache", "osxkeychain", "libsecret", "manager"}, s.Value)
	case SSHCommand:
		return onlyPicksKey(s.Value)
	}
	return slices.Contains(addressKeys, section+"."+name)
}

// onlyPicksKey knows the usual way to give a project its own account: ssh -i KEY.
func onlyPicksKey(command string) bool {
	const plain = " ~/._-=@+abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	words := strings.Fields(command)
	if strings.Trim(command, plain) != "" || len(words)%2 == 0 || words[0] != "ssh" {
		return false
	}
	for option := range slices.Chunk(words[1:], 2) {
		if text := option[0] + " " + strings.ToLower(option[1]); option[0] != "-i" && text != "-o identitiesonly=yes" && text != "-F /dev/null" {
			return false
		}
	}
	return true
}

// Environment gives git these settings in place of its files. Other processes cannot read
// them there, as they could arguments. What is already resolved is left out.
func (c Config) Environment() []string {
	env, count := []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_PARAMETERS="}, 0
	for _, s := range c {
		if section, _, _ := s.Parts(); !slices.Contains([]string{"include", "includeif", "url", "remote", "branch", "submodule"}, section) {
			env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, s.Key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, s.Value))
			count++
		}
	}
	return append(env, fmt.Sprint("GIT_CONFIG_COUNT=", count))
}
