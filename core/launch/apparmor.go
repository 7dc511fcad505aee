package launch

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"unicode"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/sandbox"
)

// withProfile gives a refusal of user namespaces the commands that lift Ubuntu's for this program alone.
func withProfile(err error) error {
	if sandbox.NamespaceSwitch() != "" {
		return err // no profile would help
	}
	self, selfErr := os.Executable()
	if !errors.Is(err, fs.ErrPermission) || selfErr != nil || strings.ContainsFunc(self, unicode.IsControl) {
		return err
	}
	return fault.New(fault.Unsupported, "%w", err).WithHint("on Ubuntu, allow them for this program with: %s", profileCommands(self))
}

// profileCommands installs a profile under a name of its own, since other users may have their own binaries.
func profileCommands(program string) string {
	name, literal := "quarters-"+statefile.Digest(program)[:8], ""
	for _, r := range program {
		if strings.ContainsRune(`\"*?[]{}^@,`, r) {
			literal += `\`
		}
		literal += string(r)
	}
	profile := strings.Join(strings.Fields(assets.AppArmorProfile), " ")
	profile = strings.Replace(profile, assets.AppArmorSubject, name+` "`+literal+`"`, 1)
	file := "/etc/apparmor.d/" + name
	return `printf '%s\n' ` + human.ShellWord(profile) + " | sudo tee " + file + " && sudo apparmor_parser -r " + file
}
