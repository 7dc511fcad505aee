//go:build linux && (amd64 || arm64 || arm || 386 || riscv64 || ppc64le || loong64)

package forkexec

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/quarters/platform/proc"
)

func newScript(t *testing.T) *Script {
	s := &Script{Topic: "test"}
	t.Cleanup(s.Close)
	return s
}

func (s *Script) mkdir(path string) *Call {
	return s.Add(path, unix.SYS_MKDIRAT, Here, s.Text(path), 0o700)
}

func wantEntries(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, _ := os.ReadDir(dir)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if !slices.Equal(got, want) {
		t.Errorf("made %q, want %q", got, want)
	}
}

func TestAFailedCallEndsTheScriptAndIsNamed(t *testing.T) {
	s, dir := newScript(t), t.TempDir()
	s.mkdir(dir + "/before")
	s.mkdir(dir + "/missing/below")
	s.mkdir(dir + "/after")
	failed, ok := errors.AsType[*Error](s.Try())
	if !ok || *failed != (Error{"test", dir + "/missing/below", unix.ENOENT}) {
		t.Errorf("got %#v", failed)
	}
	wantEntries(t, dir, "before")
}

func TestBranches(t *testing.T) {
	s, dir := newScript(t), t.TempDir()
	makes := func(names ...string) func() {
		return func() {
			for _, name := range names {
				s.mkdir(dir + "/" + name)
			}
		}
	}
	const fails = "missing/below"
	s.If(makes("a-test"), makes("a-then"), makes("never1", "never2"))
	s.If(makes("b-test", fails, "never3"), makes("never4"), makes("b-otherwise"))
	s.If(makes(fails), makes("never5"), nil)
	s.If(makes("c-test"), nil, makes("never6"))
	s.If(func() { s.If(makes(fails), nil, makes("d-inner")) }, func() { s.If(makes(fails), makes("never7"), nil) }, makes("never8"))
	s.If(func() { s.If(makes("e-inner"), makes(fails), nil) }, makes("never9"), makes("e-otherwise"))
	s.mkdir(dir + "/last")
	if err := s.Try(); err != nil {
		t.Fatal(err)
	}
	wantEntries(t, dir, "a-test", "a-then", "b-otherwise", "b-test", "c-test", "d-inner", "e-inner", "e-otherwise", "last")
}

func TestOnlyAHarmlessFailureIsPassedOver(t *testing.T) {
	s, dir := newScript(t), t.TempDir()
	s.mkdir(dir).Harmless = unix.EEXIST
	s.If(func() { s.mkdir(dir + "/test") }, func() { s.mkdir(dir + "/missing/below").Harmless = unix.EEXIST }, func() { s.mkdir(dir + "/never") })
	if err := s.Try(); !errors.Is(err, unix.ENOENT) {
		t.Errorf("got %v", err)
	}
	wantEntries(t, dir, "test")
}

func TestAShortWriteFails(t *testing.T) {
	s, dir := newScript(t), t.TempDir()
	s.Add("limit", unix.SYS_PRLIMIT64, 0, unix.RLIMIT_FSIZE, Pin(s, &unix.Rlimit{Cur: 100, Max: 100}))
	s.WriteFile("fits", dir+"/fits", unix.O_CREAT, make([]byte, 100))
	s.WriteFile("cut", dir+"/cut", unix.O_CREAT, make([]byte, 101))
	if failed, ok := errors.AsType[*Error](s.Try()); !ok || failed.Step != "cut" || !errors.Is(failed, unix.EFBIG) {
		t.Errorf("got %v", failed)
	}
}

func TestTextWithANulIsRefused(t *testing.T) {
	s, dir := newScript(t), t.TempDir()
	s.mkdir(dir + "/a\x00b")
	if err := s.Try(); !errors.Is(err, unix.EINVAL) {
		t.Errorf("got %v", err)
	}
	wantEntries(t, dir)
}

func TestStartFindsTheProgramAndKeepsTheFileLimit(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(dir+"/tool", []byte("echo $1 >out"), 0o700); err != nil {
		t.Fatal(err)
	}
	var before, after unix.Rlimit
	_ = unix.Getrlimit(unix.RLIMIT_NOFILE, &before)
	program := proc.Program{Name: "tool", Args: []string{"tool", "ran"}, Env: []string{"PATH=/missing:" + dir}, Dir: dir}
	pid, err := newScript(t).Start(program)
	if err != nil || reap(pid) != 0 {
		t.Fatal(err)
	}
	if out, _ := os.ReadFile(dir + "/out"); !bytes.Equal(out, []byte("ran\n")) {
		t.Errorf("it wrote %q", out)
	}
	_ = unix.Getrlimit(unix.RLIMIT_NOFILE, &after)
	if after != before {
		t.Errorf("this process's limit went from %v to %v", before, after)
	}
	program.Name = "absent"
	if _, err := newScript(t).Start(program); !errors.Is(err, unix.ENOENT) || !strings.HasPrefix(err.Error(), "absent:") {
		t.Errorf("got %v", err)
	}
}
