package detect

import "strings"

// A shape is how one service's tokens start, and how many bytes follow at least.
type shape struct {
	prefix string
	rest   int
}

const jwtPrefix = "eyJ"

var shapes = [...]shape{
	{"ghp_", 20}, {"gho_", 20}, {"ghu_", 20}, {"ghs_", 20}, {"ghr_", 20}, {"github_pat_", 20},
	{"glpat-", 16}, {"gldt-", 16}, {"glrt-", 16}, {"glsa_", 20}, {"gsk_", 20},
	{"sk-", 20}, {"sk_live_", 16}, {"sk_test_", 16}, {"rk_live_", 16}, {"whsec_", 20}, {"shpat_", 20},
	{"xoxb-", 16}, {"xoxp-", 16}, {"xoxa-", 16}, {"xoxs-", 16}, {"xapp-", 16}, {"xai-", 30},
	{"AKIA", 16}, {"ASIA", 16}, {"AIza", 30}, {"ya29.", 20}, {"GOCSPX-", 20}, {"AGE-SECRET-KEY-1", 20},
	{"npm_", 30}, {"pypi-", 30}, {"hf_", 30}, {"hvs.", 20}, {"dop_v1_", 30}, {"dckr_pat_", 20},
	{"SG.", 30}, {"tskey-", 20}, {"lin_api_", 30}, {"pplx-", 30}, {"ops_", 40}, {jwtPrefix, 30},
	{"sbp_", 30}, {"nvapi-", 30}, {"r8_", 30}, {"dp.st.", 30}, {"dp.pt.", 30}, {"dp.ct.", 30}, {"pul-", 30}, {"figd_", 30},
	{"ntn_", 30}, {"PMAK-", 30}, {"sntrys_", 30}, {"sntryu_", 30}, {"rubygems_", 30}, {"ATATT", 40}, {"pscale_tkn_", 20},
}

// shortestToken is the length of the shortest shape.
const shortestToken = 20

// tokenIn returns the token that a word is, without the dashes and dots around it.
func tokenIn(text string, word span) (span, bool) {
	if length(word) < shortestToken {
		return span{}, false
	}
	word.Start = skipSet(text[:word.End], word.Start, "-.")
	word.End = word.Start + len(strings.TrimRight(word.In(text), "."))
	return word, hasTokenShape(word.In(text))
}

// appendTokens adds the tokens in a part of text, such as the user of `token:password`.
func appendTokens(found []Finding, text string, part span) []Finding {
	for word := range runsIn(text, part, isWordByte) {
		if token, ok := tokenIn(text, word); ok {
			found = append(found, byShape.found(token))
		}
	}
	return found
}

// hasTokenShape reports whether a word is a token of a known service.
func hasTokenShape(word string) bool {
	if len(word) < shortestToken {
		return false
	}
	for _, s := range shapes {
		if word[0] != s.prefix[0] || !strings.HasPrefix(word, s.prefix) || len(word) < len(s.prefix)+s.rest {
			continue
		}
		hasItsParts := s.prefix != jwtPrefix || strings.Count(word, ".") >= 2
		return hasItsParts && !isShortWords(word[len(s.prefix):])
	}
	return false
}

// isShortWords knows what follows a token's prefix in a name such as npm_config_update_notifier_interval.
// Anything else counts, random or not, since the prefix says so much.
func isShortWords(text string) bool {
	const longestWord, longestWithDigit = 15, 9
	if hasDigit(text) && hasAny(text, isUpper) {
		return false
	}
	for word := range runsIn(text, between(0, len(text)), isAlnum) {
		if length(word) > longestWord || (length(word) > longestWithDigit && hasDigit(word.In(text))) {
			return false
		}
	}
	return true
}

const (
	pemDashes = "-----"
	pemBegin  = pemDashes + "BEGIN "
	pemEnd    = pemDashes + "END "
)

// privateKeyAt returns the PEM private key that starts at an offset. One that is cut short ends with its base64.
func privateKeyAt(text string, start int) (span, bool) {
	if !strings.HasPrefix(text[start:], pemBegin) {
		return span{}, false
	}
	inLabel := func(c byte) bool { return isUpper(c) || isDigit(c) || c == ' ' }
	labelEnd := skip(text, start+len(pemBegin), inLabel)
	if !strings.Contains(text[start:labelEnd], "PRIVATE KEY") || !strings.HasPrefix(text[labelEnd:], pemDashes) {
		return span{}, false
	}
	// The body may have headers, be commented out, or have its line breaks escaped.
	inBody := func(c byte) bool { return isTokenByte(c) || isSpace(c) || isOneOf(c, `\#;:,`) }
	body := between(labelEnd+len(pemDashes), labelEnd+len(pemDashes))
	for inBody(at(text, body.End)) && !strings.HasPrefix(text[body.End:], pemDashes) {
		body.End++
	}
	end := body.Start + len(strings.TrimRight(body.In(text), " \t\r\n\\"))
	if strings.HasPrefix(text[body.End:], pemEnd) {
		end = skipSet(text, skip(text, body.End+len(pemDashes), inLabel), "-")
	}
	return between(start, end), !isShortWords(body.In(text))
}
