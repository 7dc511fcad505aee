package secret

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"example.com/quarters/core/home/secret/detect"
)

// A mark is markPrefix, hex digits for the space, and hex digits for the secret's slot in its file.
// It is a valid variable name, and needs no quotes in any format. Layers store marks, so what goes into one must not change.
const (
	markPrefix  = detect.MarkPrefix
	spaceDigits = 8
	slotDigits  = 12
	markLength  = len(markPrefix) + spaceDigits + slotDigits
)

// prefix is how every mark of this space starts.
func (m Masker) prefix() string {
	sum := sha256.Sum256([]byte("space\x00" + m.spaceID))
	return markPrefix + hex.EncodeToString(sum[:spaceDigits/2])
}

// placeholders returns the stand-in for each finding. Findings of one name are numbered in the file's order.
// Those of the safety net are counted apart, so that a new rule there renumbers none of the others.
func (m Masker) placeholders(file string, doc *detect.Document) []placeholder {
	type series struct {
		name    identity
		fromNet bool
	}
	prefix, names, counts := m.prefix(), identities{}, map[series]int{}
	all := make([]placeholder, len(doc.Findings))
	for i, f := range doc.Findings {
		s := series{names.of(f.Scope, f.Name), f.FromNet}
		slot := fmt.Appendf(nil, "%q %q %x %d", m.spaceID, file, s.name[:], counts[s])
		if f.FromNet {
			slot = append(slot, " net"...)
		}
		counts[s]++
		sum := sha256.Sum256(slot)
		all[i] = formOf(doc, f).around(prefix+hex.EncodeToString(sum[:slotDigits/2]), f)
	}
	return all
}

// An identity stands for a name with the section or key path that it is under.
type identity [sha256.Size]byte

// identities keeps that of each scope, which many secrets may share.
type identities map[*detect.Scope]identity

func (known identities) of(scope *detect.Scope, name string) identity {
	above, ok := known[scope]
	if !ok && scope != nil {
		above = known.of(scope.Parent, scope.Name)
		known[scope] = above
	}
	// A placeholder must not depend on the password in [url "https://me:…@host"].
	if scheme, rest, ok := strings.Cut(name, "//"); ok {
		name = scheme + "//" + rest[strings.LastIndexByte(rest, '@')+1:]
	}
	return sha256.Sum256(append(above[:], name...))
}
