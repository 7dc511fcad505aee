package rcfile

import (
	"path"
	"slices"
	"strings"

	"example.com/quarters/core/text/syntax"
)

// Risk says why a line added to a start-up file deserves a second look, or
// returns "". It points out the usual spellings; it is no proof of safety.
func Risk(line string) string {
	var a assessment
	a.read(line, 0)
	switch {
	case a.runsDownload:
		return "downloads and runs code"
	case a.redefined != "":
		return "redefines " + a.redefined
	case a.changesPath:
		return "changes PATH"
	}
	return ""
}

type assessment struct {
	downloads, runsDownload, changesPath bool
	redefined                            string
}

func (a *assessment) read(line string, nesting int) {
	syntax.Walk(line, syntax.Shell, func(c syntax.Command) {
		if c.Commented {
			return
		}
		if name, ok := syntax.Defines(line, c.Proper(line)); ok {
			a.define(name)
		}
		var words []string
		for _, word := range c.Proper(line) {
			words = append(words, word.In(line))
		}
		a.command(words, nesting)
	})
	// In fish, `eval (curl …)` has no dollar sign, and reads as two commands above.
	syntax.Walk(line, syntax.Fish, func(c syntax.Command) {
		if words := c.Proper(line); !c.Commented && len(words) > 1 && a.downloads && line[words[len(words)-1].Start] == '(' {
			a.runsDownload = a.runsDownload || runsCode(words[0].In(line))
		}
	})
}

func (a *assessment) command(words []string, nesting int) {
	for len(words) > 0 && a.leadsIn(words[0]) {
		words = words[1:]
	}
	if len(words) == 0 {
		return
	}
	program, arguments := path.Base(strings.Trim(words[0], `\"'`)), words[1:]
	operands := slices.DeleteFunc(slices.Clone(arguments), func(word string) bool { return word[0] == '-' })
	switch {
	case program == "curl" || program == "wget" || program == "fetch":
		a.downloads = true
	case runsCode(program) || strings.HasPrefix(words[0], "./") || program == "chmod":
		a.runsDownload = a.runsDownload || (a.downloads && !slices.Contains(arguments, "json.tool"))
		a.readQuoted(operands, nesting)
	case program == "fish_add_path" || program == "pathmunge":
		a.changesPath = true
	case (program == "set" || program == "setenv") && len(operands) > 1:
		a.changesPath = a.changesPath || isPath(operands[0])
	case program == "alias" || program == "abbr":
		a.aliases(operands, arguments, nesting)
	}
}

// leadsIn reports whether a word only prepares the command after it.
func (a *assessment) leadsIn(word string) bool {
	word = strings.TrimLeft(word, `"'`)
	n := syntax.NameLength(word)
	if strings.HasPrefix(word[n:], "=") || strings.HasPrefix(word[n:], "+=") {
		a.changesPath = a.changesPath || isPath(word[:n])
		return true
	}
	return strings.HasPrefix(word, "-") || syntax.Declares(word) || slices.Contains([]string{"sudo", "env", "exec", "command", "nohup"}, word)
}

func (a *assessment) aliases(operands, arguments []string, nesting int) {
	if slices.Contains(arguments, "-e") || slices.Contains(arguments, "--erase") {
		return
	}
	for i, operand := range operands {
		if name, body, ok := strings.Cut(operand, "="); ok {
			a.define(name)
			a.readQuoted([]string{body}, nesting)
		} else if i == 0 && len(operands) > 1 {
			a.define(name)
			a.readQuoted(operands[1:], nesting)
			return
		}
	}
}

// readQuoted reads strings that will run as commands.
func (a *assessment) readQuoted(words []string, nesting int) {
	const maxQuoteNesting = 2
	for _, word := range words {
		if nesting < maxQuoteNesting && len(word) > 1 && (word[0] == '\'' || word[0] == '"') {
			a.read(word[1:len(word)-1], nesting+1)
		}
	}
}

func (a *assessment) define(name string) {
	name = strings.Trim(name, `"'`)
	if name == "sudo" || name == "ssh" || name == "git" {
		a.redefined = name
	}
}

func isPath(variable string) bool {
	return variable == "PATH" || variable == "path" || variable == "fish_user_paths"
}

func runsCode(program string) bool {
	switch strings.TrimRight(program, "0123456789.") {
	case "sh", "bash", "zsh", "dash", "ksh", "fish", "python", "perl", "ruby", "node", "php", "eval", "source":
		return true
	}
	return program == "."
}
