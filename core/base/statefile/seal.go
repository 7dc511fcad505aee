package statefile

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
)

// Sealed is the Header of a file that says what to delete or overwrite. Such a file
// ends with a checksum, since most damage to JSON leaves it valid, with another meaning.
type Sealed struct{ Header }

func (*Sealed) sealed() {}

func isSealed(document Document) bool {
	_, ok := document.(interface{ sealed() })
	return ok
}

const sealKey = `,"crc32":`

func sealOf(sum uint32) []byte { return fmt.Appendf(nil, `%s"%08x"}`, sealKey, sum) }

func seal(object []byte) []byte {
	body := object[:len(object)-1]
	return append(body, sealOf(crc32.ChecksumIEEE(body))...)
}

// checkSeal accepts a file with no checksum, so that a person can mend one by hand.
func checkSeal(data []byte) error {
	i := bytes.LastIndex(data, []byte(sealKey))
	if i >= 0 && !bytes.Equal(bytes.TrimSpace(data[i:]), sealOf(crc32.ChecksumIEEE(data[:i]))) {
		return errors.New("it does not match its checksum")
	}
	return nil
}
