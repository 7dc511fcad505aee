package jsonmerge

import (
	"bytes"
	"encoding/json"
)

// Decode is json.Unmarshal for JSON as people save it, perhaps with comments.
func Decode(data []byte, into any) error {
	data, _ = blankComments(bytes.TrimPrefix(data, []byte("\ufeff")))
	return json.Unmarshal(data, into)
}
