package projectspace

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"example.com/quarters/core/space"
)

// freeName names a space after a directory. If that is taken, the suffix is the clean space that it stands on, or a number.
func freeName(dir, ground string, taken []string) string {
	const roomForSuffix = 8
	words := strings.FieldsFunc(filepath.Base(dir), func(r rune) bool {
		return r > unicode.MaxASCII || (!unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_')
	})
	base := cmp.Or(strings.TrimLeft(strings.Join(words, "-"), "_-"), "project")
	base = strings.TrimRight(base[:min(len(base), space.LongestName-roomForSuffix)], "-")
	isFree := func(name string) bool { return space.CheckNewName(name, taken) == nil }
	if isFree(base) {
		return base
	}
	if ground != "" && !strings.EqualFold(ground, base) && isFree(base+"-"+ground) {
		return base + "-" + ground
	}
	for number := 2; ; number++ {
		if name := base + "-" + strconv.Itoa(number); isFree(name) {
			return name
		}
	}
}
