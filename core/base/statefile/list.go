package statefile

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"iter"
	"os"
)

// WriteList creates a Sealed file whose only field is a list, without holding that or its text in memory.
// It is neither atomic nor synced, and so suits a directory that is yet to be published.
func WriteList[T any](path string, version int, key string, list iter.Seq[T]) (err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, file.Close()) }()
	sum := crc32.NewIEEE()
	body := bufio.NewWriterSize(io.MultiWriter(file, sum), 256<<10) // it keeps its first error for Flush
	_, _ = fmt.Fprintf(body, `{"version":%d,%q:[`, version, key)
	comma := ""
	for element := range list {
		text, err := json.Marshal(element)
		if err != nil {
			return err
		}
		_, _ = body.WriteString(comma)
		_, _ = body.Write(text)
		comma = ","
	}
	_ = body.WriteByte(']')
	if err := body.Flush(); err != nil {
		return err
	}
	_, err = file.Write(sealOf(sum.Sum32()))
	return err
}
