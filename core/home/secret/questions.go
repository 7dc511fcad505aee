package secret

import (
	"example.com/quarters/core/home/secret/detect"
	"example.com/quarters/core/text/syntax"
)

// Reason says what a file was found to hold.
type Reason = detect.Reason

// LoneToken is the reason for a file that is one secret and nothing else.
const LoneToken = detect.LoneToken

// Holds reports whether Mask would change data.
func Holds(name string, data []byte) bool { return len(detect.Scan(name, data).Secrets()) > 0 }

// HidesAlike reports whether every secret that Mask finds in data under one name is also masked under another.
func HidesAlike(name, other string, data []byte) bool {
	if name == other {
		return true
	}
	var values []syntax.Span
	for _, found := range detect.Scan(name, data).Secrets() {
		values = append(values, found.Value)
	}
	return covers(detect.Scan(other, data).Secrets(), values)
}

// MasksAll reports whether data holds secrets, and Mask leaves none of those that a search finds.
func MasksAll(name string, data []byte) bool {
	masked := detect.Scan(name, data).Secrets()
	return len(masked) > 0 && covers(masked, detect.Values(name, data))
}

// covers reports whether each of values lies in something that is masked. Both are in order.
func covers(masked []detect.Finding, values []syntax.Span) bool {
	for _, value := range values {
		for len(masked) > 0 && masked[0].End < value.End {
			masked = masked[1:]
		}
		if len(masked) == 0 || masked[0].Start > value.Start {
			return false
		}
	}
	return true
}

// IsValueOf reports whether a file is a secret, given that a variable of that name is set to its text.
func IsValueOf(variable string, data []byte) bool { return detect.IsValueOf(variable, data) }

// IsBinary reports whether data is no text, so that cutting a value out of it would break it.
func IsBinary(data []byte) bool { return detect.IsBinary(data) }
