package outbound

import (
	"bytes"
	"errors"
	"io"
)

const longestLine, mostLines = 16 << 10, 200

var errBadHead = errors.New("that is no head of an HTTP message")

// readHead returns at least one line.
func readHead(from io.Reader) ([]string, error) {
	lines, err := readLines(from)
	if err == nil && len(lines) == 0 {
		return nil, errBadHead
	}
	return lines, err
}

// readLines reads up to an empty line.
func readLines(from io.Reader) (lines []string, err error) {
	for len(lines) < mostLines {
		line, err := readLine(from)
		if err != nil || line == "" {
			return lines, err
		}
		lines = append(lines, line)
	}
	return nil, errBadHead
}

// readLine takes one byte at a time, so that what follows stays in the connection.
func readLine(from io.Reader) (string, error) {
	line, next := []byte{}, make([]byte, 1)
	for len(line) < longestLine {
		if _, err := io.ReadFull(from, next); err != nil {
			return "", err
		}
		if next[0] == '\n' {
			return string(bytes.TrimSuffix(line, []byte("\r"))), nil
		}
		// Another reader might end the line at a NUL, or at a CR alone.
		if next[0] == 0 || bytes.HasSuffix(line, []byte("\r")) {
			break
		}
		line = append(line, next[0])
	}
	return "", errBadHead
}
