package environ_test

import (
	"os"
	"slices"
	"testing"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
)

func newSpec(t testing.TB, home string, variables ...string) environ.Spec {
	t.Helper()
	store, err := space.Locate("", hostenv.From(append(variables, "HOME="+home)))
	if err != nil {
		t.Fatal(err)
	}
	sp, err := lifecycle.Create(store, "work", space.Clean, "")
	if err != nil {
		t.Fatal(err)
	}
	return environ.Spec{Store: store, Space: sp, Home: sp.Home(), RuntimeDir: t.TempDir() + "/quarters/key"}
}

func TestToolchainsAreTheOutermostThatExistAndNeverTheHome(t *testing.T) {
	home, elsewhere := t.TempDir(), t.TempDir()
	for _, dir := range []string{"/.pyenv/shims", "/.cargo/bin"} {
		if err := os.MkdirAll(home+dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	path := "PATH=" + home + ":" + home + "/.pyenv/shims:" + home + "/.cargo/bin/:" + home + "/missing:.:/usr/bin"
	got := newSpec(t, home, path, "RUSTUP_HOME="+elsewhere, "VOLTA_HOME=/").Toolchains()
	if want := []string{home + "/.cargo/bin", home + "/.pyenv", elsewhere}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkBuildAndMakeFiles(b *testing.B) {
	spec := newSpec(b, b.TempDir(), "PATH=/usr/bin")
	for b.Loop() {
		if _, err := spec.Build(); err != nil {
			b.Fatal(err)
		}
		if err := spec.MakeFiles(); err != nil {
			b.Fatal(err)
		}
	}
}
