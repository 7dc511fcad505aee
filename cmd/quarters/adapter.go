package main

import (
	"fmt"
	"os"
	"strings"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/launch/lend/borrower"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/core/launch/sshadapter"
	"example.com/quarters/platform/proc"
)

// runAdapter stands in for an OpenSSH command. It returns only on failure.
func runAdapter(name string, args []string) int {
	a := &app{host: hostenv.Current()}
	own := func() (proc.Program, error) { return sshadapter.Prepare(name, args, a.host.Caller, askLikeKeygen) }
	if name == "ssh" && a.host.Seal == hostenv.Layer && borrower.IsGitsSSH(args, a.host.Caller) {
		endAs(newBorrower(a.host.Caller[wire.DirVar]).SSH(args, own))
	}
	program, err := own()
	if err == nil {
		err = program.Exec()
	}
	return a.fail(err)
}

// askLikeKeygen reads byte by byte, since the rest of the input is for ssh-keygen.
// Its question goes to stderr, so that it stays out of a key that is printed.
func askLikeKeygen(question string) string {
	fmt.Fprint(os.Stderr, question)
	var answer []byte
	for next := make([]byte, 1); ; answer = append(answer, next[0]) {
		if n, _ := os.Stdin.Read(next); n == 0 || next[0] == '\n' {
			return strings.TrimSuffix(string(answer), "\r")
		}
	}
}
