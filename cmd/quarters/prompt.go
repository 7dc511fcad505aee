package main

import (
	"bufio"
	"os"
	"strings"

	"golang.org/x/term"
)

// canAsk reports whether a person is there to answer.
func (a *app) canAsk() bool { return !a.json && isTerminal(os.Stdin) && isTerminal(os.Stderr) }

// ask prints a question and reads one line. No answer is the empty one.
func (a *app) ask(question string) string {
	a.tell(func(out *printer) { _, _ = out.WriteString(question + " ") })
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	return strings.TrimSpace(answer)
}

const ctrlC = 0x03

// askForKey prints a question and reads one key, with no need for enter. It returns zero if none could be read.
func (a *app) askForKey(question string) byte {
	stdin := int(os.Stdin.Fd())
	cooked, err := term.MakeRaw(stdin)
	if err != nil {
		return 0
	}
	a.tell(func(out *printer) { _, _ = out.WriteString(out.paint(bold, question)) })
	// A key such as an arrow is several bytes, of which none may be left for the shell.
	key := make([]byte, 16)
	_, _ = os.Stdin.Read(key)       // the end of input is no key
	_ = term.Restore(stdin, cooked) // it has hung up, if this fails
	a.tell(func(out *printer) { out.line("") })
	return key[0]
}
