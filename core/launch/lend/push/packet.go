package push

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
)

// Flush ends a list of packets.
const Flush = "0000"

const longestPayload = 65516

var errPacket = errors.New("it is not in git's protocol")

// readPacket returns nil for a flush.
func readPacket(r io.Reader) ([]byte, error) {
	var header [4]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return nil, err
	}
	size, err := strconv.ParseUint(string(header[:]), 16, 16)
	switch {
	case err != nil, size > 0 && size <= 4:
		return nil, errPacket
	case size == 0:
		return nil, nil
	}
	payload := make([]byte, size-4)
	_, err = io.ReadFull(r, payload)
	return payload, err
}

func appendPacket(to, payload []byte) []byte {
	return append(fmt.Appendf(to, "%04x", len(payload)+4), payload...)
}

// Unwrap reads the contents of packets, up to a flush. Over HTTP, git sends each request so.
func Unwrap(r io.Reader) io.Reader { return &unwrapper{from: r} }

type unwrapper struct {
	from    io.Reader
	pending []byte
	err     error
}

func (u *unwrapper) Read(into []byte) (int, error) {
	if len(u.pending) == 0 && u.err == nil {
		u.pending, u.err = readPacket(u.from)
		if errors.Is(u.err, io.EOF) {
			u.err = io.ErrUnexpectedEOF
		} else if u.pending == nil && u.err == nil {
			u.err = io.EOF
		}
	}
	if u.err != nil {
		return 0, u.err
	}
	n := copy(into, u.pending)
	u.pending = u.pending[n:]
	return n, nil
}

// Wrap is the reverse of Unwrap, and leaves the flush to the caller.
func Wrap(w io.Writer) io.Writer { return wrapper{w} }

type wrapper struct{ to io.Writer }

func (w wrapper) Write(data []byte) (n int, err error) {
	for part := range slices.Chunk(data, longestPayload) {
		if _, err := w.to.Write(appendPacket(nil, part)); err != nil {
			return n, err
		}
		n += len(part)
	}
	return n, nil
}
