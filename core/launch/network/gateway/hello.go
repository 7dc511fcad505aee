package gateway

import (
	"bufio"
	"errors"
	"io"

	"example.com/quarters/core/base/settings/netrule"
)

// The numbers of RFC 8446.
const (
	firstRecordType, handshakeRecord, lastRecordType = 20, 22, 24
	majorVersion                                     = 3
	clientHello                                      = 1
	serverNameExtension                              = 0
)

const longestHello = 64 << 10

var errBadHello = errors.New("that is TLS, and no hello that names one server")

// startsTLS waits for a connection's first bytes, and reports whether a server could take them for TLS.
func startsTLS(from *bufio.Reader, port uint16) bool {
	start, _ := from.Peek(1)
	if len(start) == 0 || start[0] < firstRecordType || start[0] > lastRecordType {
		return false
	}
	// Some servers do not look at the version. On other ports, such a byte may start another protocol.
	if port == netrule.HTTPS {
		return true
	}
	start, _ = from.Peek(2)
	return len(start) == 2 && start[1] == majorVersion
}

// serverName reads a ClientHello, however it is split into records, and returns the name that it asks for. That is empty if it has none.
func serverName(from io.Reader) (netrule.Host, error) {
	const headerSize = 4
	var message []byte
	for size := headerSize; len(message) < size; {
		header := make([]byte, 5)
		if _, err := io.ReadFull(from, header); err != nil {
			return "", err
		}
		fragment := make([]byte, number(header[3:]))
		if header[0] != handshakeRecord || len(fragment) == 0 {
			return "", errBadHello
		}
		if _, err := io.ReadFull(from, fragment); err != nil {
			return "", err
		}
		message = append(message, fragment...)
		if len(message) >= headerSize {
			size = headerSize + number(message[1:headerSize])
		}
		if message[0] != clientHello || size > longestHello || len(message) > size {
			return "", errBadHello
		}
	}
	return nameInHello(&cursor{rest: message[headerSize:]})
}

func nameInHello(hello *cursor) (name netrule.Host, err error) {
	const versionAndRandom = 2 + 32
	hello.take(versionAndRandom)
	hello.vector(1) // the session
	hello.vector(2) // the ciphers
	hello.vector(1) // the compressions
	if len(hello.rest) == 0 && !hello.overran {
		return "", nil // it has no extensions
	}
	extensions := hello.vector(2)
	for len(extensions.rest) > 0 {
		kind, body := number(extensions.take(2)), extensions.vector(2)
		if kind != serverNameExtension {
			continue
		}
		list := body.vector(2)
		list.take(1) // the type of the name, of which there is one
		text := string(list.vector(2).rest)
		// With two names, the server might go by the other.
		if name != "" || !list.isUsedUp() || !body.isUsedUp() {
			return "", errBadHello
		}
		if name, err = netrule.ParseHost(text); err != nil {
			return "", errBadHello
		}
	}
	if !extensions.isUsedUp() || !hello.isUsedUp() {
		return "", errBadHello
	}
	return name, nil
}

// cursor reads through a message. Past its end it gives nothing, and remembers that.
type cursor struct {
	rest    []byte
	overran bool
}

func (c *cursor) take(count int) (taken []byte) {
	if count > len(c.rest) {
		c.rest, c.overran = nil, true
		return nil
	}
	taken, c.rest = c.rest[:count], c.rest[count:]
	return taken
}

// vector takes a length of so many bytes, and then as much as that says.
func (c *cursor) vector(lengthSize int) *cursor {
	return &cursor{rest: c.take(number(c.take(lengthSize)))}
}

func (c *cursor) isUsedUp() bool { return len(c.rest) == 0 && !c.overran }

func number(bigEndian []byte) (n int) {
	for _, b := range bigEndian {
		n = n<<8 | int(b)
	}
	return n
}
