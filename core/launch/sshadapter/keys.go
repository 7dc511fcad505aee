package sshadapter

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/text/getopt"
	"example.com/quarters/platform/disk"
)

// add gives ssh-add the space's keys when it is given none, and the space's known hosts.
func (a adapter) add(args []string) ([]string, error) {
	if err := a.startAgent(); err != nil {
		return nil, err
	}
	line := getopt.Parse(args, "EHMSehmst")
	line.Rewrite('H', a.untilde)
	args = line.Args
	wantsDefaultKeys := line.Operands == len(args) && !line.Has("DLQTXelsx")
	if wantsDefaultKeys {
		keys := a.defaultKeys(disk.Exists)
		switch {
		case keys != nil:
			args = append(args, keys...)
		case line.Has("K"):
			// This loads the keys of a token, but Apple's goes on to the default files.
			args = append(args, a.file("id_ed25519"))
		default:
			return nil, fault.New(fault.System, "ssh-add found no key in %s", a.file("")).
				WithHint("make one with: ssh-keygen -t ed25519")
		}
	}
	if line.Has("h") && !line.Has("H") {
		for _, known := range []string{"/etc/ssh/ssh_known_hosts", a.file("known_hosts")} {
			args = append([]string{"-H", known, "-H", known + "2"}, args...)
		}
	}
	return args, nil
}

// keygen names the space's file wherever ssh-keygen would fall back on one in the passwd home.
func (a adapter) keygen(args []string, ask Ask) ([]string, error) {
	const valued, flags, needsNoFile = "CDEFIMNOPRVYZabfmnrstwz", "BHLUXceghilopquvxy", "ADKMQYkrs"
	line := getopt.Parse(args, valued)
	if line.Has("f" + needsNoFile) {
		line.Rewrite('f', a.untilde)
		line.Rewrite('s', a.untilde)
		for i := line.Operands; i < len(args); i++ {
			line.Args[i] = a.untilde(args[i])
		}
		return line.Args, nil
	}
	if line.Has("FHR") {
		return append([]string{"-f", a.file("known_hosts")}, args...), nil
	}
	kind := strings.ReplaceAll(strings.ToLower(line.Last('t')), "-", "_")
	if kind == "" {
		kind = a.defaultKeyType()
	}
	usual := a.file("id_" + keyFileName(kind))
	if slices.ContainsFunc(line.Options, func(o getopt.Option) bool { return strings.IndexByte(valued+flags, o.Letter) < 0 }) {
		// It only prints its usage, unless the option is newer than this list.
		return append([]string{"-f", usual}, args...), nil
	}
	question := "Enter file in which the key is"
	if !line.Has("BLXceilpxy") {
		question = "Enter file in which to save the key"
		if err := makeDir(a.file("")); err != nil {
			return nil, err
		}
	}
	path := cmp.Or(ask(fmt.Sprintf("%s (%s): ", question, usual)), usual)
	return append([]string{"-f", a.untilde(path)}, args...), nil
}

// keyFileName also takes a type by its long name, such as ssh-ed25519 or rsa-sha2-512.
func keyFileName(kind string) string {
	for _, name := range []string{"mldsa44_ed25519", "ed25519", "ecdsa", "rsa"} {
		if strings.Contains(kind, name) {
			if strings.HasPrefix(kind, "sk_") || strings.HasSuffix(kind, "_sk") {
				return name + "_sk"
			}
			return name
		}
	}
	return kind
}

// defaultKeyType is what ssh-keygen makes when it is not told, which changed in OpenSSH 9.5.
func (a adapter) defaultKeyType() string {
	program, _ := a.real("ssh")
	banner, _ := exec.Command(program, "-V").CombinedOutput()
	var major, minor int
	if _, err := fmt.Sscanf(string(banner), "OpenSSH_%d.%d", &major, &minor); err == nil && major*100+minor < 905 {
		return "rsa"
	}
	return "ed25519"
}
