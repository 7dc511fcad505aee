package detect

import (
	"slices"
	"strings"
)

// loginAfter returns the password that a word leads to by custom: curl's -u, mysql's -p, Bearer, or login("user", "password").
func (r *wordReader) loginAfter(word span) (span, bool) {
	text, flag, next := r.Text, word.In(r.Text), at(r.Text, word.End)
	switch {
	case flag == "-p" && r.previous == "sshpass":
		return r.valueAt(skip(text, word.End, isBlank)), true
	case r.namesMySQL && strings.HasPrefix(flag, "-p"):
		return r.valueAt(word.Start + len("-p")), true
	case flag == "Bearer" && isBlank(next):
		value := r.valueAt(word.End + 1)
		return value, isToken(value.In(text), possibly)
	case (flag == "-u" || flag == "--user") && (isBlank(next) || next == '='):
		value := r.valueAt(word.End + 1)
		user, password, _ := strings.Cut(value.In(text), ":")
		return between(value.End-len(password), value.End), mayBePasswordOf(user, password)
	case next == '(' && isQuote(at(text, word.End+1)) && isAmong(lastWord(flag), "auth", "authenticate", "login"):
		comma := r.valueAt(word.End+1).End + 1
		second := skip(text, comma+1, isBlank)
		return r.valueAt(second), at(text, comma) == ',' && isQuote(at(text, second))
	}
	return span{}, false
}

// mayBePasswordOf tells a login from docker's user and group, and from a server and its path.
func mayBePasswordOf(user, password string) bool {
	return user != password && !hasOnly(password, isDigit) && password[0] != '/'
}

// A passwordFlag is a flag of one letter that takes a password, in the commands that have one of some words.
type passwordFlag struct {
	flag       string
	programs   []string
	subcommand string // if only that one takes it
}

var passwordFlags = []passwordFlag{
	{"-p", []string{"docker", "podman", "nerdctl", "buildah", "skopeo", "helm", "oras", "az", "oc", "cf"}, "login"},
	{"-p", []string{"sshpass", "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "cqlsh", "twine", "7z", "7za"}, ""},
	{"-P", []string{"sqlcmd", "bcp", "ipmitool", "mosquitto_pub", "mosquitto_sub", "zip", "unzip"}, ""}, //nolint:misspell // the programs are spelled so
	{"-a", []string{"redis-cli", "valkey-cli"}, ""},
	{"-w", []string{"ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami"}, ""},
}

// passwordArgument returns the password after a flag, however it is quoted, and with or without a blank between.
func (r *wordReader) passwordArgument(flag span) (password span, ok bool) {
	word := flag.In(r.Text)
	switch short := upTo(word, len("-p")); {
	case isOneOf(at(r.Text, flag.End), " \t=") && r.takesUserAndPassword(flag):
		password, ok = r.passwordAfterUser(skipSet(r.Text, flag.End, " \t="))
	case joinedUserAt(word) > 0 && slices.Contains(r.wordsBefore(flag), "curl"):
		password, ok = r.passwordAfterUser(flag.Start + joinedUserAt(word))
	case r.takesPassword(short, flag):
		start := skip(r.Text, flag.Start+len(short), isBlank)
		password = r.valueAt(start)
		ok = at(r.Text, start) != '-'
	}
	return password, ok && !isOrdinary(password.In(r.Text)) && !r.isComputed(password) && !r.isLookalikeLogin(flag, password)
}

func (r *wordReader) takesUserAndPassword(flag span) bool {
	word := flag.In(r.Text)
	if isAmong(word, "-u", "--user", "--proxy-user") {
		return true
	}
	endsCluster := word == "-U" || (strings.HasSuffix(word, "u") && hasOnly(word[1:], isLetter)) // as in -sSu
	return endsCluster && slices.Contains(r.wordsBefore(flag), "curl")
}

// joinedUserAt tells where the user's name starts in a word of curl's such as -ume or -sSume, or else gives 0.
func joinedUserAt(word string) int {
	const takeNoValue = "012346BfgGiIjJklLMnNOpqRsSvVZ"
	rest := strings.TrimLeft(word[1:], takeNoValue)
	if !isOneOf(at(rest, 0), "uU") {
		return 0
	}
	return len(word) - len(rest) + 1
}

// passwordAfterUser reads user:password, where quotes may be around either part or both.
func (r *wordReader) passwordAfterUser(start int) (span, bool) {
	text := r.Text
	argument := r.valueAt(start)
	user, password, hasColon := strings.Cut(argument.In(text), ":")
	value := between(argument.End-len(password), argument.End)
	switch {
	case hasColon && password == "" && !r.isString(argument):
		value = r.valueAt(argument.End)
	case !hasColon && r.isString(argument) && at(text, argument.End+1) == ':':
		value = r.valueAt(argument.End + len(`":`))
	}
	// With no user, this is a token or else a description in a zsh completion.
	return value, mayBePasswordOf(user, value.In(text)) && (user != "" || looksRandom(value.In(text)) >= probably)
}

func (r *wordReader) takesPassword(short string, flag span) bool {
	for _, known := range passwordFlags {
		if known.flag != short {
			continue
		}
		words := r.wordsBefore(flag)
		program := slices.IndexFunc(words, func(word string) bool { return slices.Contains(known.programs, word) })
		switch {
		case program < 0:
		case words[program] == "sshpass":
			return program == len(words)-1 // a later -p belongs to the command that it runs
		case known.subcommand == "" || slices.Contains(words[program:], known.subcommand):
			return true
		}
	}
	return false
}

// wordsBefore returns the words of a command that come before one of its flags, also on the lines that it continues.
func (r *wordReader) wordsBefore(flag span) (words []string) {
	const reach = 256
	start := flag.Start
	for ; start > max(0, flag.Start-reach); start-- {
		endsLine := r.Text[start-1] == '\n' && !strings.HasSuffix(strings.TrimSuffix(r.Text[:start-1], "\r"), `\`)
		if endsLine || isOneOf(r.Text[start-1], ";|&") {
			break
		}
	}
	for word := range runsIn(r.Text, between(start, flag.Start), isWordByte) {
		words = append(words, word.In(r.Text))
	}
	return words
}
