package detect

import (
	"slices"
	"strings"
)

// These find the passwords that only their place in a line gives away, in a small file among the settings.

// passwordsAtLineEnds reads the lines that end in a password, after a server or an account.
func (j judge) passwordsAtLineEnds() (found []clue) {
	for line := range linesOf(j.Text) {
		line = trimEnd(j.Text, line)
		parts := strings.FieldsFunc(line.In(j.Text), func(r rune) bool { return strings.ContainsRune(" \t=:", r) })
		if len(parts) < 2 || hasAnyPrefix(parts[0], "#", ";", "//") {
			continue
		}
		leading, last := parts[:len(parts)-1], parts[len(parts)-1]
		if j.isPassword(last) && leadsToPassword(leading) && strings.HasSuffix(line.In(j.Text), last) {
			found = append(found, clue{between(line.End-len(last), line.End), NamedValue})
		}
	}
	return found
}

func (j judge) isPassword(word string) bool { return mayBePassword(word) && !j.isStandIn(word) }

// leadsToPassword knows a lone P, an account, and a server with its port and perhaps a user.
func leadsToPassword(parts []string) bool {
	if len(parts) == 1 {
		return strings.EqualFold(strings.TrimPrefix(parts[0], "-"), "p") || isAccount(parts[0])
	}
	for i := max(1, len(parts)-3); i < len(parts); i++ {
		port := strings.TrimPrefix(parts[i], "+")
		if 2 <= len(port) && len(port) <= 5 && hasOnly(port, isDigit) && isHostName(parts[i-1]) {
			return true
		}
	}
	return false
}

// isAccount knows user@server and DOMAIN\USER.
func isAccount(word string) bool {
	user, server, _ := strings.Cut(word, "@")
	separators := strings.Count(word, "/") + strings.Count(word, `\`)
	inDomain := separators == 1 && isUpper(word[0]) && word == strings.ToUpper(word)
	return inDomain || (user != "" && isHostName(server))
}

// passwordsInRows is for a table in a format of its own. There a password may be any word that follows
// a server with a user beside it, or the last word after a secret's name.
func (j judge) passwordsInRows() (found []clue) {
	if j.file.hasSentences() {
		return nil
	}
	for line := range linesOf(j.Text) {
		if !isRow(line.In(j.Text)) {
			continue
		}
		for _, cell := range cellsAfterAccount(j.Text, line) {
			if j.isPassword(cell.In(j.Text)) {
				found = append(found, clue{cell, NamedValue})
			}
		}
	}
	return found
}

// isRow is false for a comment or a command.
func isRow(line string) bool {
	isComment := hasAnyPrefix(strings.TrimSpace(line), "#", ";", "//", "%", "--", "<")
	hasFlag := strings.Contains(line, " -") && !strings.Contains(line, ",")
	return !isComment && !hasFlag && !strings.Contains(line, " | ")
}

// hasSentences reports a text with a line too long for a table's row, comments aside.
func hasSentences(text string) bool {
	const mostCells = 7
	for place := range linesOf(text) {
		line, _, _ := strings.Cut(place.In(text), " #")
		if isRow(line) && len(strings.Fields(upTo(line, maxLooseValue))) > mostCells {
			return true
		}
	}
	return false
}

// cellsAfterAccount returns the cells of a row that may be its password.
func cellsAfterAccount(text string, row span) []span {
	cells := slices.Collect(runsIn(text, row, func(c byte) bool { return !isSpace(c) && !isQuote(c) && c != ',' }))
	if len(cells) < 2 {
		return nil
	}
	beforeLast := cells[len(cells)-2]
	name := beforeLast.In(text)
	if (endsInSecret(name) && strengthOf(name) == certain) || isServerAndUser(text, beforeLast) {
		return cells[len(cells)-1:]
	}
	server := slices.IndexFunc(cells, func(cell span) bool { return isServer(cell.In(text)) })
	if server < 0 || len(cells[server+1:]) < 2 { // a user and a password
		return nil
	}
	return cells[server+1:]
}

// isServerAndUser reports server/user before a comma.
func isServerAndUser(text string, cell span) bool {
	server, user, _ := strings.Cut(cell.In(text), "/")
	return at(text, cell.End) == ',' && isServer(server) && user != "" && !strings.Contains(user, "/")
}
