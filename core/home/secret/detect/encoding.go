package detect

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"strings"
	"unicode/utf16"
)

// IsBinary reports whether data, which may be only a file's start, is no text in any encoding.
func IsBinary(data []byte) bool {
	return utf16Order(string(data[:min(len(data), 2)])) == nil && bytes.IndexByte(data, 0) >= 0
}

// utf16Order reads the byte order mark of UTF-16, and is nil without one.
func utf16Order(text string) binary.ByteOrder {
	switch upTo(text, 2) {
	case "\xff\xfe":
		return binary.LittleEndian
	case "\xfe\xff":
		return binary.BigEndian
	}
	return nil
}

func fromUTF16(text string) (decoded string, ok bool) {
	order := utf16Order(text)
	if order == nil {
		return "", false
	}
	data := []byte(text)
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units)), true
}

// unescapeHex decodes each \xHH.
func unescapeHex(text string) string {
	var out strings.Builder
	for i, part := range strings.Split(text, `\x`) {
		if c, err := hex.DecodeString(upTo(part, 2)); i > 0 && err == nil {
			out.Write(c)
			part = part[2*len(c):]
		}
		out.WriteString(part)
	}
	return out.String()
}
