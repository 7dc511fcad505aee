package archive

import "io"

// relay writes on another goroutine. Summing is a quarter of an export's work,
// and would otherwise hold up the one goroutine that reads the files.
type relay struct {
	filling    []byte
	full, free chan []byte
	done       chan error
}

func newRelay(out io.Writer) *relay {
	const buffers, size = 4, 512 << 10
	r := &relay{filling: make([]byte, 0, size), full: make(chan []byte, buffers), free: make(chan []byte, buffers), done: make(chan error, 1)}
	for range buffers - 1 {
		r.free <- make([]byte, 0, size)
	}
	go func() {
		var err error
		for chunk := range r.full {
			if err == nil {
				_, err = out.Write(chunk)
			}
			r.free <- chunk[:0]
		}
		r.done <- err
	}()
	return r
}

// Write never fails. Close reports what went wrong.
func (r *relay) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		n := min(len(rest), cap(r.filling)-len(r.filling))
		r.filling, rest = append(r.filling, rest[:n]...), rest[n:]
		if len(r.filling) == cap(r.filling) {
			r.full <- r.filling
			r.filling = <-r.free
		}
	}
	return len(data), nil
}

// Close waits until all is written.
func (r *relay) Close() error {
	r.full <- r.filling
	close(r.full)
	return <-r.done
}
