package netns

import (
	"encoding/binary"
	"syscall"

	"golang.org/x/sys/unix"
)

// request is one message to the kernel.
type request struct {
	kind  uint16
	flags uint16
	body  []byte
}

// newRequest starts the body with one of the kernel's structures.
func newRequest(kind, flags uint16, header any) request {
	body, _ := binary.Append(nil, binary.NativeEndian, header) // each is of a fixed size
	return request{kind: kind, flags: flags, body: body}
}

// with adds an attribute.
func (r request) with(kind uint16, value any) request {
	const headerSize, alignment = 4, 4
	r.body = binary.NativeEndian.AppendUint16(r.body, uint16(headerSize+binary.Size(value)))
	r.body = binary.NativeEndian.AppendUint16(r.body, kind)
	r.body, _ = binary.Append(r.body, binary.NativeEndian, value) // likewise
	for len(r.body)%alignment != 0 {
		r.body = append(r.body, 0)
	}
	return r
}

// send returns the body of each answer, once the kernel has said that there are no more.
func (r request) send(socket int) (answers [][]byte, err error) {
	header := unix.NlMsghdr{Len: uint32(unix.SizeofNlMsghdr + len(r.body)), Type: r.kind, Flags: r.flags | unix.NLM_F_REQUEST | unix.NLM_F_ACK}
	message, _ := binary.Append(nil, binary.NativeEndian, header)
	if _, err := unix.Write(socket, append(message, r.body...)); err != nil {
		return nil, err
	}
	for {
		buffer := make([]byte, 8<<10) // the kernel sends no more at once to a reader that asks for no more
		size, err := unix.Read(socket, buffer)
		if err != nil {
			return nil, err
		}
		messages, err := syscall.ParseNetlinkMessage(buffer[:size])
		if err != nil {
			return nil, err
		}
		for _, m := range messages {
			if m.Header.Type != unix.NLMSG_DONE && m.Header.Type != unix.NLMSG_ERROR {
				answers = append(answers, m.Data)
			} else if code := int32(binary.NativeEndian.Uint32(m.Data)); code != 0 {
				return nil, syscall.Errno(-code)
			} else {
				return answers, nil
			}
		}
	}
}
