package statefile

import (
	"crypto/sha256"
	"encoding/hex"
)

// Digest names a runtime file after some text.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}
