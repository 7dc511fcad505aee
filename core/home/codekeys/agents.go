package codekeys

import (
	"encoding/json"
	"path"
	"slices"
	"strconv"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/text/jsonmerge"
)

// OfAgent returns the format of an agent's settings file, and nil for any other of its files.
// Only the keys that the agent's table lists are harmless, so one that a new release adds waits.
func OfAgent(name string, traits assets.Trait) Format {
	agent, known := assets.OwnerOf(traits)
	if !known || !traits.Has(assets.Keyed) {
		return nil
	}
	listed := keyList(agent.HarmlessKeys)
	switch {
	case path.Ext(name) == ".toml":
		return tomlBy(listed)
	case traits.Has(assets.Rotated) && agent.LoginsByProvider:
		return JSONBy(jsonmerge.Marks{Depth: 1, Marked: func(_ []string, entry []byte) bool { return !isPlainLogin(entry) }})
	}
	// The file that an agent keeps for itself, beside its login, is full of counters and of defaults that it fills in.
	ownState := traits.Has(assets.Login)
	return JSONBy(jsonmerge.Marks{Marked: func(key []string, value []byte) bool {
		isOwnOrProjects := len(key) == 1 || (len(key) == 3 && key[0] == "projects")
		isBookkeeping := ownState && isOwnOrProjects && isNumberOrBlank(value)
		return !isBookkeeping && !listed.has(key)
	}})
}

// JSONBy is the format of a JSON file in which the marked values are code.
func JSONBy(code jsonmerge.Marks) Format {
	return func(base, ours, onto []byte, part Part) ([]byte, error) {
		return jsonmerge.Carry(base, ours, onto, code, bool(part))
	}
}

func isNumberOrBlank(value []byte) bool {
	_, notANumber := strconv.ParseFloat(string(value), 64)
	return notANumber == nil || slices.Contains([]string{"false", "null", `""`, "[]"}, string(value))
}

// isPlainLogin reports whether one provider's entry holds only tokens. Other kinds name an
// address from which the agent loads settings, and a key that starts with ! is a command.
func isPlainLogin(entry []byte) bool {
	var login map[string]any
	if json.Unmarshal(entry, &login) != nil {
		return false
	}
	kind, _ := login["type"].(string)
	key, _ := login["key"].(string)
	return slices.Contains([]string{"oauth", "api", "api_key"}, kind) && !strings.HasPrefix(key, "!")
}

// keyList holds patterns such as "projects.*.last*".
type keyList []string

// has reports whether a key, given level by level, is listed or lies below one that is.
func (patterns keyList) has(key []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		levels := strings.Split(pattern, ".")
		return len(levels) <= len(key) && slices.EqualFunc(levels, key[:len(levels)], matchesLevel)
	})
}

func matchesLevel(pattern, name string) bool {
	start, end, hasStar := strings.Cut(pattern, "*")
	if !hasStar {
		return name == pattern
	}
	rest, starts := strings.CutPrefix(name, start)
	return starts && strings.HasSuffix(rest, end)
}
