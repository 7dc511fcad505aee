package secret

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
)

const (
	chunkBytes = 64 << 10
	// lineReach is how much of a line is read on each side of a stray mark.
	lineReach = 4 << 10
	// excerptReach is how much of that is shown.
	excerptReach = 100
)

// StrayError reports a placeholder that cannot be given its value.
type StrayError struct {
	Line int    // 1-based
	Text string // the line, shortened, with its secrets as ‹masked›; may hold control bytes
}

func (e *StrayError) Error() string {
	return fmt.Sprintf("line %d has a masked secret that was copied, moved or changed", e.Line)
}

// strayAt describes the mark at an offset of text, which starts after linesBefore lines.
func (m Masker) strayAt(name, text string, mark, linesBefore int) *StrayError {
	head, tail := text[max(0, mark-lineReach):mark], text[mark:min(len(text), mark+lineReach)]
	tail, _, _ = strings.Cut(tail, "\n")
	// The run may have written a secret of its own on the same line.
	line, _ := m.Mask(name, []byte(head[strings.LastIndexByte(head, '\n')+1:]+tail))
	excerpt := strings.TrimSpace(m.Display(string(line)))
	first := max(0, strings.Index(excerpt, shown))
	if end := first + len(shown) + excerptReach; end < len(excerpt) {
		excerpt = excerpt[:end] + "…"
	}
	if first > excerptReach {
		excerpt = "…" + excerpt[first-excerptReach:]
	}
	return &StrayError{Line: linesBefore + strings.Count(text[:mark], "\n") + 1, Text: strings.ToValidUTF8(excerpt, "")}
}

// chunks spares a tree of many small files one buffer each.
var chunks = sync.Pool{New: func() any { return new([chunkBytes]byte) }}

// FindStray returns the first placeholder of this space in r, or nil. It is for
// files that are not masked, where every placeholder is a stray.
func (m Masker) FindStray(r io.Reader) (*StrayError, error) {
	chunk, _ := chunks.Get().(*[chunkBytes]byte)
	defer chunks.Put(chunk)
	prefix := []byte(m.prefix())
	for kept, lines := 0, 0; ; {
		n, err := fill(r, chunk[kept:])
		if err != nil {
			return nil, err
		}
		window, last := chunk[:kept+n], kept+n < chunkBytes
		// A mark near the end waits for the next window, which has the rest of its line.
		if mark := bytes.Index(window, prefix); mark >= 0 && (last || mark < chunkBytes-lineReach) {
			return m.strayAt("", string(window), mark, lines), nil
		}
		if last {
			return nil, nil
		}
		done := chunkBytes - 2*lineReach
		lines += bytes.Count(window[:done], []byte{'\n'})
		kept = copy(chunk[:], window[done:])
	}
}

// fill reads until buffer is full or r ends. io.ReadFull would make a truncated
// stream's own error look like such an end.
func fill(r io.Reader, buffer []byte) (n int, err error) {
	for n < len(buffer) && err == nil {
		var more int
		more, err = r.Read(buffer[n:])
		n += more
	}
	if errors.Is(err, io.EOF) {
		return n, nil
	}
	return n, err
}
