package review

import (
	"example.com/quarters/core/layer"
	"example.com/quarters/core/space"
)

// Peek is Open for a command that only looks, such as status. It finishes nothing, and writes no
// agent state back. It reads no new file; Search does.
func Peek(store space.Store, sp space.Space) (*Review, error) {
	l, err := layer.OpenToRead(store, sp)
	if err != nil {
		return nil, err
	}
	defer l.Close()
	found, err := l.ScanToRead()
	if err != nil {
		return nil, err
	}
	r, err := withAuthors(l, found)
	return r.arranged(err)
}
