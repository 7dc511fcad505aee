package secret

import "example.com/quarters/core/home/secret/detect"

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
	rest := detect.Scan(other, data).Secrets()
	for _, f := range detect.Scan(name, data).Secrets() {
		for len(rest) > 0 && rest[0].End < f.Value.End {
			rest = rest[1:]
		}
		if len(rest) == 0 || rest[0].Start > f.Value.Start {
			return false
		}
	}
	return true
}

// IsValueOf reports whether a file is a secret, given that a variable of that name is set to its text.
func IsValueOf(variable string, data []byte) bool { return detect.IsValueOf(variable, data) }

// IsBinary reports whether data is no text, so that cutting a value out of it would break it.
func IsBinary(data []byte) bool { return detect.IsBinary(data) }
