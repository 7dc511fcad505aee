// Package layers tests what a layer hides, catches and applies.
package layers

import (
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }
