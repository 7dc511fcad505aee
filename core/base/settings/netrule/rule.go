// Package netrule is the language of a network limit: what a rule may say, and what it then allows.
//
// Every name passes through ParseHost, whether it comes from a rule, a look-up or a TLS hello.
// The name that is matched is therefore the very name that is dialled.
package netrule

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"example.com/quarters/core/fault"
)

// Rule is one entry of a limit, in the spelling that Parse gives it.
type Rule string

// The rules that name no host.
const (
	None     Rule = "none" // no network, whatever the other rules say
	Agent    Rule = "@agent"
	Packages Rule = "@packages"
)

// Parse reads a rule, in any letter case.
func Parse(text string) (Rule, error) {
	text = strings.TrimSpace(text)
	word := Rule(lowerASCII(text))
	if word == None || word == Agent || word == Packages {
		return word, nil
	}
	grant, err := parseGrant(text)
	if strings.Contains(text, "://") {
		err = errors.New("it is a web address")
	}
	if err != nil {
		return "", fault.New(fault.InvalidInput, "%.80q is no network rule: %w", text, err).WithHint("%s", hintFor(text))
	}
	return grant.rule(), nil
}

// ParseAll reads several rules.
func ParseAll(texts []string) ([]Rule, error) {
	rules := make([]Rule, len(texts))
	for i, text := range texts {
		var err error
		if rules[i], err = Parse(text); err != nil {
			return nil, err
		}
	}
	return rules, nil
}

// Set returns what some rules come to together: each once and in order, or nothing if one of them is None.
func Set(rules []Rule) []Rule {
	if len(rules) == 0 || slices.Contains(rules, None) {
		return []Rule{}
	}
	return slices.Compact(slices.Sorted(slices.Values(rules)))
}

// Words lists rules for people.
func Words(rules []Rule) string {
	if len(rules) == 0 {
		return string(None)
	}
	words := make([]string, len(rules))
	for i, rule := range rules {
		words[i] = string(rule)
	}
	return strings.Join(words, ", ")
}

func parseGrant(text string) (grant Grant, err error) {
	hosts, port, hasPort := cutPort(text)
	if hasPort {
		if grant.Port, err = ParsePort(port); err != nil {
			return grant, err
		}
	}
	if hosts == "*" {
		grant.Below, grant.Reach = true, Public
		return grant, nil
	}
	hosts, grant.Below = strings.CutPrefix(hosts, "*.")
	if grant.Host, err = ParseHost(hosts); err != nil {
		return grant, err
	}
	address, isAddress := grant.Host.Address()
	switch {
	case grant.Host == Localhost && (!hasPort || grant.Below):
		return grant, errors.New("each of the host's own services needs a rule with its port")
	case grant.Below && isAddress:
		return grant, errors.New("an address has no names below it")
	case isAddress && Needs(address) == Never:
		return grant, errors.New("no host has that address")
	case grant.Below:
		grant.Reach = Public
	case grant.Host.IsName():
		grant.Reach = Private
	default:
		grant.Reach = Local // the user wrote the very address
	}
	return grant, nil
}

// cutPort takes an IPv6 address with no brackets for one with no port.
func cutPort(text string) (host, port string, found bool) {
	colon := strings.LastIndexByte(text, ':')
	if colon < 0 || (strings.Contains(text[:colon], ":") && !strings.HasSuffix(text[:colon], "]")) {
		return text, "", false
	}
	return text[:colon], text[colon+1:], true
}

// ParsePort reads the number of a port.
func ParsePort(text string) (uint16, error) {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil || port == 0 {
		return 0, errors.New("a port is a number from 1 to 65535")
	}
	return uint16(port), nil
}

// hintFor answers the usual slips with what was meant.
func hintFor(text string) string {
	if address, err := url.Parse(text); err == nil && address.Host != "" {
		if target, ok := TargetOf(address); ok {
			return "write only its host: " + string(target.Rule())
		}
	}
	if strings.ContainsAny(text, ", ") {
		return "give each rule by itself"
	}
	return "write one like example.com, *.example.com, example.com:22, localhost:5432, *, @agent or @packages"
}

// Meaning is Words for someone who does not know the built-in rules.
func Meaning(rules []Rule) string {
	var phrases []string
	for _, rule := range Set(rules) {
		switch rule {
		case Agent:
			phrases = append(phrases, "the agent's own service")
		case Packages:
			phrases = append(phrases, "package registries")
		default:
			phrases = append(phrases, string(rule))
		}
	}
	return cmp.Or(strings.Join(phrases, ", "), "no network")
}
