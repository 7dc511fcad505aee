package detect

import (
	"strings"

	"example.com/quarters/core/text/syntax"
)

func isXML(text string) bool { return at(text, skip(text, syntax.AfterBOM(text), isSpace)) == '<' }

// readXML finds the secrets in attributes and elements. One may be named by its own name, by a name attribute
// beside it, or by the element before it, as in a property list. They can be hidden, but not masked.
func readXML(text string) (found []Finding) {
	add := func(value span, names ...string) {
		for _, name := range names {
			if isSecret(name, value.In(text)) && !isReference(value.In(text)) {
				found = append(found, namedValue(name, value))
			}
		}
	}
	labelBefore := ""
	for tag := indexFrom(text, 0, "<"); tag < len(text); {
		nameEnd := skip(text, tag+1, func(c byte) bool { return isWordByte(c) || c == ':' })
		element := text[tag+1 : nameEnd]
		attributes, tagEnd := xmlAttributes(text, nameEnd)
		label := labelBefore
		for _, attribute := range attributes {
			if isLabelName(attribute.Name) {
				label = attribute.Value.In(text)
			}
		}
		for _, attribute := range attributes {
			if strings.EqualFold(attribute.Name, "value") {
				add(attribute.Value, label, element)
			} else if !isLabelName(attribute.Name) {
				add(attribute.Value, attribute.Name)
			}
		}
		var content span
		content, tag = xmlContent(text, tagEnd)
		if element == "" {
			continue // a closing tag or a comment
		}
		add(content, label, element)
		labelBefore = ""
		if isLabelName(element) {
			labelBefore = content.In(text)
		}
	}
	return found
}

func isLabelName(name string) bool {
	return strings.EqualFold(name, "name") || strings.EqualFold(name, "key")
}

// xmlAttributes reads up to the end of a tag, and returns the offset after it.
func xmlAttributes(text string, i int) (attributes []Field, tagEnd int) {
	name := ""
	for i < len(text) && text[i] != '>' && text[i] != '<' {
		switch {
		case isWordByte(text[i]):
			end := skip(text, i, isWordByte)
			name, i = text[i:end], end
		case isQuote(text[i]) && text[i-1] == '=':
			end := indexFrom(text, i+1, text[i:i+1])
			attributes = append(attributes, Field{Name: name, Value: between(i+1, end)})
			i = end + 1
		default:
			i++
		}
	}
	if at(text, i) == '>' {
		i++
	}
	return attributes, min(i, len(text))
}

// xmlContent reads the text after a tag, and returns the offset of the next tag.
func xmlContent(text string, i int) (content span, nextTag int) {
	const cdata = "<![CDATA["
	i = skip(text, i, isSpace)
	if strings.HasPrefix(text[i:], cdata) {
		end := indexFrom(text, i, "]]>")
		return between(i+len(cdata), end), indexFrom(text, end, "<")
	}
	nextTag = indexFrom(text, i, "<")
	return trimEnd(text, between(i, nextTag)), nextTag
}
