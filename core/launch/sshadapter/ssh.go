package sshadapter

import (
	"bytes"

	"example.com/quarters/core/home/sshconfig"
	"example.com/quarters/core/text/getopt"
	"example.com/quarters/platform/disk"
)

// ssh gives a connection the space's config and, where that names no key, its default keys.
func (a adapter) ssh(program string, args []string) ([]string, error) {
	const valued = "BDEFIJLOPQRSWbceilmopw"
	line := getopt.Parse(args, valued)
	// Before OpenSSH 9.4, -P took no value, so what seems to be one may be the destination.
	if (line.Operands == len(args) || line.Has("VQ")) && !line.Has("P") {
		return args, nil // it only prints its usage, version or algorithms
	}
	// Options may follow the destination too.
	if line.Operands == 0 || args[line.Operands-1] != "--" {
		line.ReadOptions(line.Operands+1, valued)
	}
	config, err := a.deriveConfig(program, line)
	if err != nil {
		return nil, err
	}
	line.Rewrite('F', func(string) string { return config.path })
	line.Rewrite('i', a.expandPath)
	line.Rewrite('S', a.expandPath)
	line.Rewrite('L', a.expandHomeToken)
	line.Rewrite('R', a.expandHomeToken)
	line.Rewrite('o', func(value string) string { return a.rewriteOption(sshconfig.Parse(value)) })
	args = append([]string{"-F", config.path}, line.Args...)
	if !line.Has("GO") {
		// A connection may need no agent, so one that cannot start must not prevent it.
		_ = a.startAgent()
	}
	mayNameKey := line.Has("i") || config.keywords["identityfile"] || config.keywords["identityfile2"]
	var keys []string
	if !mayNameKey || a.usesDefaultKeys(program, args) {
		// ssh complains of a named key that is missing. A public half alone picks a key in the agent.
		keys = a.defaultKeys(func(path string) bool { return line.Has("G") || disk.Exists(path) || disk.Exists(path+".pub") })
	}
	if !line.Has("G") {
		// With no key named at all, ssh would offer those of the passwd home.
		keys = append(keys, "none")
	}
	var identities []string
	for _, key := range keys {
		identities = append(identities, "-o", `IdentityFile="`+key+`"`)
	}
	return append(identities, args...), nil
}

// usesDefaultKeys asks ssh whether any key applies to this host. Keys add up, so
// naming the defaults regardless would offer them where the user chose another.
func (a adapter) usesDefaultKeys(program string, args []string) bool {
	settings, _ := a.ask(program, append([]string{"-G"}, args...)) // the real call reports a failure
	// Every ~ of the user's is expanded by now.
	return bytes.Contains(settings, []byte("\nidentityfile ~/.ssh/id_"))
}
