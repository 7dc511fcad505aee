// Package spaces tests clean spaces: their tools, signals, hook, clients and copies.
package spaces

import (
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }
