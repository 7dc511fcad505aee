package settings

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/fault"
	"example.com/quarters/platform/disk"
)

// LimitsNetwork reports whether a launch has a network limit. An empty list is one: it allows nothing.
func (s Settings) LimitsNetwork() bool { return s.Network != nil }

func (s *Settings) normaliseNetwork() (err error) {
	for i, rule := range s.Network {
		if s.Network[i], err = netrule.Parse(string(rule)); err != nil {
			return err
		}
	}
	if slices.Contains(s.Network, netrule.None) {
		return fault.New(fault.InvalidInput, "none is a word for --net, and no rule of a list").WithHint("for no network, write: network = []")
	}
	return nil
}

// ExtendNetwork adds rules to the list in a settings file, and changes no other byte. It reports whether the file has such a list.
func ExtendNetwork(path string, rules []netrule.Rule) (found bool, err error) {
	stored, err := Load(path)
	if err != nil || !stored.LimitsNetwork() {
		return false, err
	}
	text, err := disk.Read(path, MaxBytes)
	had := len(stored.Network)
	for _, rule := range rules {
		if err == nil && !slices.Contains(stored.Network, rule) {
			stored.Network = append(stored.Network, rule)
			text, err = appendToList(text, "network", `"`+string(rule)+`"`) // a rule holds nothing that TOML would escape
		}
	}
	if err != nil || len(stored.Network) == had {
		return true, err
	}
	if len(text) > MaxBytes {
		return true, fault.New(fault.ResourceLimit, "%s would be larger than 1 MiB", path).WithHint("shorten it")
	}
	// The file may be a link into a dotfiles repository, which a save must keep.
	target, err := disk.Resolve(path)
	if err != nil {
		return true, err
	}
	return true, disk.Replace(target, text)
}

// appendToList adds an item to a list of strings in TOML. If the last item has a line to itself, so has the new one.
func appendToList(text []byte, key, item string) ([]byte, error) {
	end, isEmpty, err := endOfItems(text, key)
	if err != nil {
		return nil, err
	}
	before, after := string(text[:end]), string(text[end:])
	if isEmpty {
		return []byte(before + item + after), nil
	}
	line := before[strings.LastIndexByte(before, '\n')+1:]
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	restOfLine, laterLines, _ := strings.Cut(after, "\n")
	code, _, _ := strings.Cut(restOfLine, "#")
	if strings.Contains(code, "]") || !strings.ContainsAny(line[len(indent):][:1], `"'`) {
		return []byte(before + ", " + item + after), nil
	}
	if strings.Contains(code, ",") {
		item += ","
	} else {
		before += ","
	}
	if strings.HasSuffix(restOfLine, "\r") {
		item += "\r"
	}
	return []byte(before + restOfLine + "\n" + indent + item + "\n" + laterLines), nil
}

// endOfItems returns the offset after the last item of a top-level list, or after the bracket that opens an empty one.
func endOfItems(text []byte, key string) (end int, isEmpty bool, err error) {
	body := bytes.TrimPrefix(text, []byte("\ufeff"))
	var parser unstable.Parser
	for parser.Reset(body); parser.NextExpression() && parser.Expression().Kind == unstable.KeyValue; {
		name := parser.Expression().Key()
		if !name.Next() || !strings.EqualFold(string(name.Node().Data), key) {
			continue
		}
		endOf := func(node *unstable.Node) int { return len(text) - len(body) + int(node.Raw.Offset+node.Raw.Length) }
		afterName := endOf(name.Node())
		end, isEmpty = afterName+bytes.IndexByte(text[afterName:], '[')+1, true
		for items := parser.Expression().Value().Children(); items.Next(); {
			end, isEmpty = endOf(items.Node()), false
		}
	}
	if end == 0 {
		return 0, false, errors.New("the settings changed while they were being edited")
	}
	return end, isEmpty, nil
}
