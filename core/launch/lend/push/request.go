// Package push reads a push on its way to a server, and decides whether it may go on.
// It goes by what is sent, and trusts nothing that the sender's repository says.
package push

import (
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"unicode"
)

// Request is the start of a push, before its objects.
type Request struct {
	Updates      []Update
	Raw          []byte // as it was sent
	capabilities []string
}

// Read reads a request, and no further. What it cannot understand is an error.
func Read(r io.Reader) (Request, error) {
	const longest = 64 << 20
	var req Request
	named := map[string]bool{}
	for len(req.Raw) < longest {
		packet, err := readPacket(r)
		if errors.Is(err, io.EOF) && req.Updates == nil {
			return req, nil
		} else if err != nil {
			return Request{}, err
		}
		if packet == nil {
			req.Raw = append(req.Raw, Flush...)
			return req, nil
		}
		req.Raw = appendPacket(req.Raw, packet)
		line, capabilities, _ := strings.Cut(strings.TrimSuffix(string(packet), "\n"), "\x00")
		req.capabilities = append(req.capabilities, strings.Fields(capabilities)...)
		switch words := strings.Split(line, " "); {
		case len(words) == 2 && words[0] == "shallow" && isID(words[1]):
		case len(words) == 3 && isID(words[0]) && isID(words[1]) && isRef(words[2]):
			// The server's verdict on one update of a ref could be taken for that on the other.
			if named[words[2]] {
				return Request{}, fmt.Errorf("it names %s twice", words[2])
			}
			named[words[2]] = true
			req.Updates = append(req.Updates, Update{words[0], words[1], words[2]})
		case line == "push-cert":
			return Request{}, errors.New("a signed push cannot be lent")
		default:
			return Request{}, errPacket
		}
	}
	return Request{}, errors.New("it names too many refs")
}

func isID(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}

func isZero(id string) bool { return strings.Trim(id, "0") == "" }

// A lax server might read refs/heads//main as another name for a branch.
func isRef(name string) bool {
	const longest = 4096
	return strings.HasPrefix(name, "refs/") && path.Clean(name) == name && len(name) < longest && !strings.ContainsFunc(name, unicode.IsControl)
}
