package outbound

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"strings"

	"example.com/quarters/core/base/settings/netrule"
)

// This file reads as much of HTTP/1 as it takes to tell where each request ends. Package net/http
// would do it too, but its init alone adds a tenth to every launch of a clean space.

var errBadRequest = errors.New("that is no HTTP request which can be passed on")

// Request is the head of one.
type Request struct {
	// Target is set if the request is meant for a proxy, and so names its server.
	Target netrule.Target

	method, path, version string
	fields                []string
	length                int64
	chunked               bool
}

// IsConnect reports whether the request asks for a tunnel.
func (r Request) IsConnect() bool { return r.method == "CONNECT" }

// ReadRequest reads a head, and nothing past it. It refuses one whose end a proxy might see elsewhere.
func ReadRequest(from io.Reader) (r Request, err error) {
	lines, err := readHead(from)
	if err != nil {
		return r, err
	}
	words := strings.Split(lines[0], " ")
	// A proxy may answer TRACE with the request as it got it, the password included.
	if len(words) != 3 || !isToken(words[0]) || strings.EqualFold(words[0], "TRACE") || !strings.HasPrefix(words[2], "HTTP/1.") {
		return r, errBadRequest
	}
	r.method, r.path, r.version = words[0], words[1], words[2]
	if r.IsConnect() || !strings.HasPrefix(r.path, "/") {
		if err := r.findServer(); err != nil {
			return r, err
		}
	}
	return r, r.takeFields(lines[1:])
}

func (r *Request) findServer() error {
	if r.IsConnect() {
		r.path = "//" + r.path
	}
	address, err := url.Parse(r.path)
	if err != nil || (address.Scheme != "http" && !r.IsConnect()) {
		return errBadRequest
	}
	var ok bool
	if r.Target, ok = netrule.TargetOf(address); !ok {
		return errBadRequest
	}
	r.path = address.RequestURI()
	return nil
}

func (r *Request) takeFields(lines []string) error {
	lengths := 0
	for _, line := range lines {
		name, value, found := strings.Cut(line, ":")
		if !found || !isToken(name) {
			return errBadRequest
		}
		value = strings.Trim(value, " \t")
		switch strings.ToLower(name) {
		case "proxy-authorization", "proxy-connection":
			continue
		case "content-length":
			length, err := strconv.ParseUint(value, 10, 63)
			if err != nil {
				return errBadRequest
			}
			r.length, lengths = int64(length), lengths+1
		case "transfer-encoding":
			if !strings.EqualFold(value, "chunked") || r.version != "HTTP/1.1" {
				return errBadRequest
			}
			r.chunked, lengths = true, lengths+1
		}
		r.fields = append(r.fields, line)
	}
	if lengths > 1 {
		return errBadRequest
	}
	return nil
}

func isToken(word string) bool {
	const delimiters = `"(),/:;<=>?@[\]{}`
	isInvisible := func(r rune) bool { return r <= ' ' || r > '~' }
	return word != "" && !strings.ContainsAny(word, delimiters) && !strings.ContainsFunc(word, isInvisible)
}

// CarryRequests sends the first request and those that follow it, each addressed to the link's target.
// It returns nil at their end, and fails at one for another server. Clients then try that on a new connection.
func (l Link) CarryRequests(to io.Writer, first Request, from io.Reader) (err error) {
	for r := first; err == nil; r, err = ReadRequest(from) {
		if r.IsConnect() || (r.Target != netrule.Target{} && r.Target != l.Target) {
			return errBadRequest
		}
		if _, err := io.WriteString(to, l.headOf(r)); err != nil {
			return err
		}
		if err := r.copyBody(to, from); err != nil {
			return err
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (l Link) headOf(r Request) string {
	server, login := "", ""
	if l.forwarder != nil {
		server, login = "http://"+strings.TrimSuffix(l.Target.String(), ":80"), l.forwarder.loginLine()
	}
	lines := append([]string{r.method + " " + server + r.path + " " + r.version}, r.fields...)
	return strings.Join(lines, "\r\n") + "\r\n" + login + "\r\n"
}

// copyBody writes the sizes of chunks anew, and leaves out their extensions and the trailer.
func (r Request) copyBody(to io.Writer, from io.Reader) error {
	if !r.chunked {
		_, err := io.CopyN(to, from, r.length)
		return err
	}
	for {
		line, err := readLine(from)
		if err != nil {
			return err
		}
		digits, _, _ := strings.Cut(line, ";")
		size, err := strconv.ParseUint(digits, 16, 63)
		if err != nil {
			return errBadRequest
		}
		if _, err := fmt.Fprintf(to, "%x\r\n", size); err != nil {
			return err
		}
		if _, err := io.CopyN(to, from, int64(size)); err != nil {
			return err
		}
		if _, err := readLines(from); err != nil {
			return err
		}
		if _, err := io.WriteString(to, "\r\n"); err != nil || size == 0 {
			return err
		}
	}
}
