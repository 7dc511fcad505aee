package e2e

import (
	"os"
	"strings"
	"testing"
	"time"

	"example.com/quarters/platform/proc/proctest"
)

// WantMentions fails the test for each part that the text lacks.
func WantMentions(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// Need skips a test for want of a program, except in CI, where all are installed.
var Need = proctest.Need

// Lacking skips a test that this machine cannot run, and fails it in CI.
func Lacking(t interface {
	Skip(...any)
	Fatal(...any)
}, reason string) {
	if os.Getenv("CI") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// Must ends a test or a script at an error.
func Must(t interface {
	Helper()
	Fatal(...any)
}, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WantText compares output, without the white space around it.
func WantText(t testing.TB, got, want string) {
	t.Helper()
	if strings.TrimSpace(got) != want {
		t.Fatalf("got:\n%s\nwant:\n%s", got, want)
	}
}

// WantNone fails the test for each part that the text holds.
func WantNone(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if at := strings.Index(text, part); at >= 0 {
			t.Errorf("%q is in: %q", part, text[max(0, at-300):min(len(text), at+300)])
		}
	}
}

// Eventually waits for what another process does. The limit only keeps a failure from hanging.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
