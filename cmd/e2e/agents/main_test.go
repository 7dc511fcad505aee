// Package agents tests real coding agents, against a mock model, and the run command.
package agents

import (
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }
