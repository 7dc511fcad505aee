package tmuxadapter

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/text/getopt"
	"example.com/quarters/core/text/human"
)

// runner is a command of tmux that runs a program.
type runner struct {
	name     string
	shortest string // tmux takes any start of a name that no other command has
	aliases  []string
	valued   string // its options that take a value
	// script says that its first operand is a line for sh. Otherwise its operands are a pane's program.
	script   bool
	noScript string // the options that make that operand something else
}

var runners = []runner{
	{name: "new-session", shortest: "new-s", aliases: []string{"new"}, valued: "Fcefnstxy"},
	{name: "new-window", shortest: "new-w", aliases: []string{"neww"}, valued: "Fcent"},
	{name: "split-window", shortest: "sp", aliases: []string{"splitw", "splitp", "split-pane"}, valued: "Fcelpt"},
	{name: "respawn-pane", shortest: "respawn-p", aliases: []string{"respawnp"}, valued: "cet"},
	{name: "respawn-window", shortest: "respawn-w", aliases: []string{"respawnw"}, valued: "cet"},
	{name: "display-popup", shortest: "display-po", aliases: []string{"popup"}, valued: "STbcdehstwxy"},
	{name: "run-shell", shortest: "ru", valued: "cdt", script: true, noScript: "C"},
	{name: "if-shell", shortest: "i", valued: "t", script: true, noScript: "F"},
	{name: "pipe-pane", shortest: "pi", aliases: []string{"pipep"}, valued: "t", script: true},
}

func (r runner) isNamed(word string) bool {
	abbreviated := strings.HasPrefix(r.name, word) && strings.HasPrefix(word, r.shortest)
	return abbreviated || slices.Contains(r.aliases, word)
}

// wrapper puts a launch in front of each program on a command line of tmux.
type wrapper struct {
	launch []string // the words that run what follows them in a space
	shell  string   // the one that has the hook
}

func (w wrapper) wrapAll(args []string) []string {
	global := getopt.Parse(args, "LSTcf")
	global.Rewrite('c', w.wrapScript)
	wrapped := slices.Clone(global.Args[:global.Operands])
	var command []string
	for _, word := range args[global.Operands:] {
		last, endsCommand := strings.CutSuffix(word, ";")
		if !endsCommand || strings.HasSuffix(last, `\`) {
			command = append(command, word)
			continue
		}
		if last != "" {
			command = append(command, last)
		}
		wrapped = append(append(wrapped, w.wrap(command)...), ";")
		command = nil
	}
	return append(wrapped, w.wrap(command)...)
}

func (w wrapper) wrap(command []string) []string {
	if len(command) == 0 {
		return nil
	}
	i := slices.IndexFunc(runners, func(r runner) bool { return r.isNamed(command[0]) })
	if i < 0 {
		return command
	}
	r := runners[i]
	line := getopt.Parse(command[1:], r.valued)
	head, operands := command[:1+line.Operands], command[1+line.Operands:]
	switch {
	case len(operands) == 0 || operands[0] == "" || line.Has(r.noScript):
		return command
	case r.script:
		return slices.Concat(head, []string{w.wrapScript(operands[0])}, operands[1:])
	case len(operands) == 1 && w.isHookedShell(operands[0]):
		return command
	case len(operands) == 1: // tmux gives a single word to a shell, and runs several as they are
		operands = []string{w.shell, "-c", operands[0]}
	}
	return slices.Concat(head, w.launch, variablesOf(line), operands)
}

func (w wrapper) isHookedShell(word string) bool {
	return word == w.shell || word == filepath.Base(w.shell)
}

func (w wrapper) wrapScript(script string) string {
	return human.CommandLine(slices.Concat(w.launch, []string{"sh", "-c", script}))
}

// variablesOf sets again what -e gave a pane, since a launch starts from no variables.
func variablesOf(line *getopt.Line) (words []string) {
	for _, o := range line.Options {
		if o.Letter == 'e' {
			words = append(words, o.Value)
		}
	}
	if words == nil {
		return nil
	}
	return append([]string{"env"}, words...)
}
