package jsonmerge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// document is a JSON object as people save it, perhaps with comments.
type document struct {
	root          *node
	before, after []string // the comments around it
	comments      []string // all that it has
}

func parse(data []byte) (*document, error) {
	data, comments := blankComments(bytes.TrimPrefix(data, []byte("\ufeff")))
	// Unlike the token reader, Unmarshal limits nesting and rejects trailing text.
	// Its message quotes the input, which may be a secret, so give only the line.
	var syntaxErr *json.SyntaxError
	if err := json.Unmarshal(data, new(json.RawMessage)); errors.As(err, &syntaxErr) {
		return nil, fmt.Errorf("invalid JSON on line %d", 1+bytes.Count(data[:max(0, syntaxErr.Offset-1)], []byte{'\n'}))
	}
	p := &parser{data: data, decoder: json.NewDecoder(bytes.NewReader(data)), comments: comments}
	p.decoder.UseNumber()
	d := &document{comments: textsOf(comments), before: p.commentsAhead()}
	var err error
	if d.root, err = p.value(); err != nil {
		return nil, err
	}
	if d.root.kind != object {
		return nil, errors.New("not a JSON object")
	}
	d.after = textsOf(p.comments)
	return d, nil
}

type comment struct {
	offset int
	text   string
}

func textsOf(comments []comment) (texts []string) {
	for _, c := range comments {
		texts = append(texts, c.text)
	}
	return texts
}

// blankComments returns the text with spaces in place of its comments, and the comments.
func blankComments(data []byte) (blanked []byte, comments []comment) {
	blanked, inString := data, false
	for i := 0; i < len(data); i++ {
		switch {
		case inString && data[i] == '\\':
			i++
		case data[i] == '"':
			inString = !inString
		case !inString && data[i] == '/':
			text := commentAt(data[i:])
			if len(comments) == 0 {
				blanked = slices.Clone(data)
			}
			comments = append(comments, comment{i, strings.TrimSpace(string(text))})
			for j, b := range text {
				if b != '\n' {
					blanked[i+j] = ' '
				}
			}
			i += max(len(text)-1, 0)
		}
	}
	return blanked, comments
}

// commentAt returns the comment with which a text starts, if it does.
func commentAt(text []byte) []byte {
	if bytes.HasPrefix(text, []byte("//")) {
		line, _, _ := bytes.Cut(text, []byte("\n"))
		return line
	}
	if inner, opens := bytes.CutPrefix(text, []byte("/*")); opens {
		if end := bytes.Index(inner, []byte("*/")); end >= 0 {
			return text[:len("/*")+end+len("*/")]
		}
	}
	return nil
}

type parser struct {
	data     []byte
	decoder  *json.Decoder
	comments []comment // those that have not been given a place yet
}

const betweenTokens = " \t\r\n,:"

// commentsAhead takes the comments that stand before the next token.
func (p *parser) commentsAhead() []string {
	if len(p.comments) == 0 {
		return nil
	}
	next := len(p.data) - len(bytes.TrimLeft(p.data[p.decoder.InputOffset():], betweenTokens))
	count := 0
	for count < len(p.comments) && p.comments[count].offset < next {
		count++
	}
	taken := p.comments[:count]
	p.comments = p.comments[count:]
	return textsOf(taken)
}

func (p *parser) token() (json.Token, []byte, error) {
	start := p.decoder.InputOffset()
	token, err := p.decoder.Token()
	return token, bytes.TrimLeft(p.data[start:p.decoder.InputOffset()], betweenTokens), err
}

func (p *parser) value() (*node, error) {
	token, raw, err := p.token()
	if _, opens := token.(json.Delim); err != nil || !opens {
		return &node{raw: raw, token: token}, err
	}
	n := &node{kind: array}
	if token == json.Delim('{') {
		n.kind = object
	}
	for p.decoder.More() {
		c := child{comments: p.commentsAhead()}
		if n.kind == object {
			if token, c.rawName, err = p.token(); err != nil {
				return nil, err
			}
			c.name, _ = token.(string)
		}
		if c.value, err = p.value(); err != nil {
			return nil, err
		}
		n.add(c)
	}
	n.lastComments = p.commentsAhead()
	_, _, err = p.token()
	return n, err
}

// around writes another object in the document's place, with two spaces a level.
func (d *document) around(root *node) []byte {
	out := appendLines(nil, d.before, "")
	out = append(root.appendIndented(out, ""), '\n')
	return appendLines(out, d.after, "")
}

func appendLines(out []byte, lines []string, indent string) []byte {
	for _, line := range lines {
		out = append(out, indent+line+"\n"...)
	}
	return out
}

func (n *node) appendIndented(out []byte, indent string) []byte {
	if len(n.children)+len(n.lastComments) == 0 {
		return n.appendCompact(out)
	}
	inner := indent + "  "
	out = append(out, n.brackets()[0], '\n')
	for i, c := range n.children {
		out = append(appendLines(out, c.comments, inner), inner...)
		if n.kind == object {
			out = append(append(out, c.rawName...), ": "...)
		}
		out = c.value.appendIndented(out, inner)
		if i < len(n.children)-1 {
			out = append(out, ',')
		}
		out = append(out, '\n')
	}
	out = append(appendLines(out, n.lastComments, inner), indent...)
	return append(out, n.brackets()[1])
}
