package e2e

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestResultsDependOnTheSources(t *testing.T) {
	for name, want := range map[string]bool{
		"go.mod": true, "cmd/quarters/main.go": true, "core/fault/fault.go": true, "assets/home/.bashrc": true,
		"core/fault": true, // a new file changes its directory
		"README.md":  false, "cmd/bench/main.go": false,
	} {
		path, err := filepath.Abs("../../" + name)
		Must(t, err)
		if got := slices.Contains(watchSources(), path); got != want {
			t.Errorf("%s is watched: %t, want %t", name, got, want)
		}
	}
}
