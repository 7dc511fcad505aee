// Package manager tests the full-screen manager on a real terminal.
package manager

import (
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }
