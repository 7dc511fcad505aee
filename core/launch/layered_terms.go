package launch

import (
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/launch/inside"
	"example.com/quarters/core/text/human"
)

// terms are what quarters status tells the run's programs of their launch.
func (r *layeredLaunch) terms() inside.Terms {
	terms := inside.Terms{
		Pipe:   statefile.Name(inside.Pipe(r.spec.RuntimeDir, r.fence.Mark)),
		Direct: statefile.Names(r.written), Lent: r.rules.Lend, Trial: r.Trial,
	}
	if r.Space.Fork {
		terms.Direct = append(terms.Direct, statefile.Name(r.copySeenAt))
	}
	terms.Launch, terms.Command = r.commandLine()
	return terms
}

// commandLine gives the words before and after one more flag, in a command that would start a launch like this one.
func (r *layeredLaunch) commandLine() (before string, after statefile.Name) {
	if len(r.Command) == 0 {
		return "quarters enter", statefile.Name(r.Space.Name)
	}
	after = statefile.Name(human.ShellWord(r.Command[0]))
	if len(r.Command) > 1 {
		after += " ..." // arguments can be long, and can hold secrets
	}
	if r.Typed == nil {
		return "quarters exec " + r.Space.Name, after
	}
	return human.CommandLine(r.Typed), after
}
