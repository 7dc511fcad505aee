package spaces

import (
	"syscall"
	"testing"

	"example.com/quarters/cmd/e2e"
)

const savedHome = `cd; mkdir -p a/b shut; for f in a/one a/b/two shut/three same; do echo $f >$f; done; ln -s a/one link
	setfattr -n user.a -v 1 a/one a; truncate -s 1M holes; chmod 555 shut; touch -hd 2020-02-02 a a/b link a/one`

func TestARestoreTouchesOnlyWhatDiffersAndIsExact(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "setfattr")
	w := newCopyWorld(t)
	w.In("src", savedHome)
	home := w.homeOf("src")
	want := portraitOf(t, home)
	w.OK("snapshot", "create", "src", "s")
	for _, c := range []struct {
		edit    string
		inPlace bool
	}{
		{"true", true},
		{"echo x >>a/one; rm -r a/b link; mkdir -p new/deep; echo y >a/b", true},
		{"touch -h a/b a/b/two link", true},
		{"setfattr -n user.b -v 2 a/one; chmod 700 a/b", true},
		{"echo x >shut/three; head -c 1M /dev/zero >holes", true},
		{"mkdir -p .cache/tool; echo x >.cache/tool/x", true},
		{"setfattr -x user.a a", false},
		{"ln a/one twin", false},
		{"mkfifo a/pipe", false},
	} {
		inode := w.Sh("stat -c %i " + home + "/same")
		w.In("src", "cd; "+c.edit)
		w.OK("snapshot", "restore", "src", "s")
		t.Log(c.edit)
		want.check(t, home)
		if inPlace := w.Sh("stat -c %i "+home+"/same") == inode; inPlace != c.inPlace {
			t.Errorf("after %q, in place: %v", c.edit, inPlace)
		}
	}
	w.Sh("chmod u+w " + home + "/shut")
}

func TestNoProgramSeesHalfARestore(t *testing.T) {
	t.Parallel()
	const show = "cd; cat a b c"
	seen := map[string]bool{}
	for nth, killed := 1, true; killed; nth += 2 {
		w := e2e.NewWorld(t)
		w.Sh(`quarters create s; cd ~/.quarters/spaces/s/home; echo old | tee a b c; quarters snapshot create s old; echo new | tee a b c`)
		_, calls := w.Injected(nth, e2e.Mishap{Signal: syscall.SIGKILL, Errno: syscall.EINTR}, "snapshot", "restore", "s", "old")
		killed, seen[w.In("s", show)] = len(calls) >= nth, true
	}
	if len(seen) != 2 {
		t.Errorf("programs saw %v", seen)
	}
}
