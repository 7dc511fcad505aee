package detect

import "strings"

func isURLByte(c byte) bool { return c > ' ' && !isQuote(c) && c != '`' && c != '<' && c != '>' }

// secretOfURL returns the secret of the URL whose authority starts at an offset:
// its password, a token in place of the user, or the whole path of the two commonest webhooks.
func secretOfURL(text string, start int) (span, bool) {
	for _, hook := range [...]string{"hooks.slack.com/services/", "discord.com/api/webhooks/"} {
		if strings.HasPrefix(text[start:], hook) {
			path := between(start+len(hook), skip(text, start+len(hook), isTokenByte))
			return path, isToken(path.In(text), possibly)
		}
	}
	end := skip(text, start, func(c byte) bool { return isURLByte(c) && c != '/' })
	if _, port, _ := strings.Cut(text[start:end], ":"); !hasOnly(port, isDigit) && !strings.Contains(text[start:end], "@") {
		// No port follows the colon, so the slash may be part of a password in base64.
		end = skip(text, end, isTokenByte)
		if at(text, end) == '@' {
			end++
		}
	}
	loginLength := strings.LastIndexByte(text[start:end], '@')
	if loginLength < 0 {
		return span{}, false
	}
	loginEnd := start + loginLength
	user, password, _ := strings.Cut(text[start:loginEnd], ":")
	if isAmong(password, "", "x-oauth-basic") && len(user) >= shortestToken && isToken(user, possibly) {
		return between(start, start+len(user)), true
	}
	return between(loginEnd-len(password), loginEnd), password != "" && !isReference(password) && !strings.Contains(password, MarkPrefix)
}

// passwordOfAddress reads user:password@server or user/password@server, an address with no scheme, given the user.
func passwordOfAddress(text string, user span) (span, bool) {
	const reach = 256
	if next := at(text, user.End); (next != ':' && next != '/') || at(text, user.Start-1) == '/' {
		return span{}, false
	}
	text = upTo(text, user.End+reach)
	inPassword := func(c byte) bool { return c > ' ' && !isQuote(c) && c != '@' && c != '/' }
	password := between(user.End+1, skip(text, user.End+1, inPassword))
	if at(text, password.End) != '@' || isAmong(user.In(text), "mailto", "sip", "xmpp", "npm") {
		return span{}, false
	}
	serverEnd := skip(text, password.End+1, isWordByte)
	server, next := text[password.End+1:serverEnd], at(text, serverEnd)
	// Without more after the server, this could be a label and an email address.
	hasProtocol := next == '(' && (server == "tcp" || server == "unix")
	hasPathOrPort := isHostName(server) && (next == '/' || (next == ':' && isDigit(at(text, serverEnd+1))))
	return password, (hasProtocol || hasPathOrPort) && !isOrdinary(password.In(text)) && !isReference(password.In(text))
}

// webhookKeys returns the random parts of a webhook's address, given a word that may be its server.
// Whoever knows such an address can post to it.
func (r *wordReader) webhookKeys(server span) (found []Finding) {
	text := r.Text
	if server.Start < r.urlEnd || !isHostName(server.In(text)) {
		return nil
	}
	r.urlEnd = skip(text, server.End, isURLByte)
	isHook := hasWord(server.In(text), "hook", "hooks", "webhook", "webhooks") || r.followsWebhookName(server)
	previous := ""
	for place := range runsIn(text, between(server.End, r.urlEnd), func(c byte) bool { return isWordByte(c) && c != '.' }) {
		part := place.In(text)
		isKey := looksRandom(part) >= probably || (len(part) >= shortestToken && hasOnly(part, isAlnum) && hasAny(part, isUpper))
		if (isHook || previous == "sig") && isKey && !isCommit(part) {
			found = append(found, byWebhook.found(place))
		}
		isHook = isHook || isAmong(part, "hook", "hooks", "webhook", "webhooks")
		previous = part
	}
	return found
}

// followsWebhookName reports the server in `webhook_url: https://server/…`.
func (r *wordReader) followsWebhookName(server span) bool {
	const reach = 64
	start := min(max(r.lineStart, server.Start-reach), server.Start)
	return strings.Contains(lowerASCII(r.Text[start:server.Start]), "webhook") && strings.HasPrefix(r.previous, "http")
}
