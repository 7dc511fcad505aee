package push

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Rejection is a server's report that it has made no update, which git shows as a line for each ref.
func (req Request) Rejection(pushes []Push) []byte {
	report := appendPacket(nil, []byte("unpack ok\n"))
	for _, p := range pushes {
		reason := "another ref was refused"
		if p.Refusal != nil {
			reason = p.Refusal.String()
		}
		report = appendPacket(report, fmt.Appendf(nil, "ng %s quarters: %s\n", p.Ref, reason))
	}
	report = append(report, Flush...)
	if !slices.Contains(req.capabilities, "side-band-64k") {
		return report
	}
	var banded []byte
	for part := range slices.Chunk(report, longestPayload-1) {
		banded = appendPacket(banded, append([]byte{reportBand}, part...))
	}
	return append(banded, Flush...)
}

const reportBand = 1

// Verdicts reads all that a server says, and returns the outcome for each ref that it reports on.
func Verdicts(server io.Reader) map[string]Outcome {
	verdicts := map[string]Outcome{}
	var banded bytes.Buffer
	for _, r := range []io.Reader{bufio.NewReaderSize(server, 64<<10), &banded} {
		for packet, err := readPacket(r); err == nil; packet, err = readPacket(r) {
			if len(packet) > 0 && packet[0] == reportBand && r != &banded {
				banded.Write(packet[1:])
				continue
			}
			// A ref's name may hold any space but ASCII's.
			verdict, rest, _ := strings.Cut(strings.TrimSuffix(string(packet), "\n"), " ")
			switch ref, _, _ := strings.Cut(rest, " "); verdict {
			case "ok":
				verdicts[ref] = Made
			case "ng":
				verdicts[ref] = Declined
			}
		}
		_, _ = io.Copy(io.Discard, r) // git reports what is wrong with the rest
	}
	return verdicts
}
