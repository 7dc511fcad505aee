package codekeys

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

var errNotTOML = errors.New("it is not TOML") // the library's message quotes the text

// tomlBy is the format of a TOML file in which those keys are harmless.
func tomlBy(harmless keyList) Format {
	isCode := func(l line) bool { return !harmless.has(tomlLevels(l.section + "." + l.key)) }
	partOf := func(was, is []line) Part { return Part(slices.ContainsFunc(slices.Concat(was, is), isCode)) }
	return sectioned{tomlLines, partOf}.carry
}

// tomlLevels takes apart a name that tomlKey has made. That of a list of tables has no levels, and so is never listed.
func tomlLevels(name string) (levels []string) {
	for {
		name = strings.TrimPrefix(name, ".")
		quoted, err := strconv.QuotedPrefix(name)
		if err != nil {
			return levels
		}
		level, _ := strconv.Unquote(quoted)
		levels, name = append(levels, level), name[len(quoted):]
	}
}

// tomlLines cuts a file at its headers and settings. A list of tables is one setting, whose text is all of an element.
func tomlLines(whole []byte) (lines []line, err error) {
	data := bytes.TrimPrefix(whole, byteOrderMark)
	if toml.Unmarshal(data, new(map[string]any)) != nil {
		return nil, errNotTOML
	}
	pieces, header := tomlPieces(data), ""
	lines = []line{{text: string(whole[:len(whole)-len(data)]) + pieces[0].text}}
	for _, l := range pieces[1:] {
		var after string
		l.text, after = cutComments(l.text)
		text := strings.TrimSuffix(l.text, "\n") + "\n"
		if l.key == "" {
			header = text
		} else {
			var decoded map[string]any
			if toml.Unmarshal([]byte(text), &decoded) != nil {
				return nil, errNotTOML
			}
			l.value, l.fresh = strings.TrimPrefix(fmt.Sprintf("%#v", decoded), "map["), text
			if !strings.HasPrefix(l.section, "[[") {
				l.header = header
			}
		}
		lines = append(lines, l, line{between: true, text: after})
	}
	return lines, nil
}

// tomlPieces gives each header and setting of a valid file the text up to the next.
func tomlPieces(data []byte) []line {
	var parser unstable.Parser
	lines, start, list := []line{{}}, 0, ""
	for parser.Reset(data); parser.NextExpression(); {
		expression := parser.Expression()
		name, offset := tomlKey(expression)
		next := line{section: lines[len(lines)-1].section, key: name}
		switch {
		case list != "" && (expression.Kind == unstable.KeyValue || strings.HasPrefix(name, list+".")):
			continue
		case expression.Kind == unstable.ArrayTable:
			list, next.section = name, "[["+name
		case expression.Kind == unstable.Table:
			list, next = "", line{section: name}
		}
		offset = bytes.LastIndexByte(data[:offset], '\n') + 1
		lines[len(lines)-1].text = string(data[start:offset])
		lines, start = append(lines, next), offset
	}
	lines[len(lines)-1].text = string(data[start:])
	return lines
}

// cutComments sets apart the comments and blank lines that end a piece. The last line of a long string may look like one.
func cutComments(text string) (piece, comments string) {
	end := len(text)
	for _, last := range slices.Backward(slices.Collect(strings.Lines(text))) {
		trimmed := strings.TrimSpace(last)
		if (trimmed != "" && trimmed[0] != '#') || toml.Unmarshal([]byte(text[:end-len(last)]), new(map[string]any)) != nil {
			break
		}
		end -= len(last)
	}
	return text[:end], text[end:]
}

func tomlKey(expression *unstable.Node) (name string, offset int) {
	var parts []string
	for key := expression.Key(); key.Next(); {
		parts = append(parts, strconv.Quote(string(key.Node().Data)))
		if len(parts) == 1 {
			offset = int(key.Node().Raw.Offset)
		}
	}
	return strings.Join(parts, "."), offset
}
