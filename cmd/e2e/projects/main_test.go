// Package projects tests checkpoints of a run's project, and forks.
package projects

import (
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }
