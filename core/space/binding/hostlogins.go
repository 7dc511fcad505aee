package binding

import (
	"strings"

	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/home/identity"
)

// withoutPersonalLogins outranks the host's settings that log in by HTTP with no credential helper.
func (tr translation) withoutPersonalLogins() (all []gitconfig.Setting) {
	for _, s := range identity.GitOf(tr.hostEnv).Config {
		switch {
		case !IsLogin(s):
		case s.Section == "url":
			all = append(all, tr.withoutLogin(s)...)
		default:
			s.Value = "" // for headers, that clears all before it
			all = append(all, s)
		}
	}
	for _, s := range tr.Config {
		if isHTTPLogin(s) {
			s.Value = tr.path(s.Value)
			all = append(all, s)
		}
	}
	return all
}

// IsLogin reports a setting that logs in by HTTP with no credential helper.
func IsLogin(s gitconfig.Setting) bool {
	_, login, _ := hostgit.ParseAddress(s.Subsection)
	return isHTTPLogin(s) || s.Name() == "core.askpass" || (s.Section == "url" && login != "")
}

func isHTTPLogin(s gitconfig.Setting) bool {
	return s.Section == "http" && (s.Key == "extraheader" || s.Key == "cookiefile")
}

// withoutLogin outranks a rule that puts a login into addresses. Git has no way to clear such a rule, and takes
// the first of those with the longest match. So there is one for each character that can come next in an address.
func (tr translation) withoutLogin(rule gitconfig.Setting) (longer []gitconfig.Setting) {
	const nextCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/:._~%-"
	_, login, _ := hostgit.ParseAddress(rule.Subsection)
	var own hostgit.Config
	for _, s := range tr.Config {
		own = append(own, hostgit.Setting{Key: s.Name(), Value: s.Value})
	}
	base := strings.Replace(rule.Subsection, login+"@", "", 1)
	for next := range strings.SplitSeq(nextCharacters, "") {
		longer = append(longer, gitconfig.Set("url."+own.Rewrite(base+next)+"."+rule.Key, rule.Value+next))
	}
	return longer
}
