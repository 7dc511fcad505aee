// Package faults tests commands that are killed, or whose system calls fail.
package faults

import (
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }
