// Package lending tests what a run is given of the world outside: lends, and its network.
package lending

import (
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }
