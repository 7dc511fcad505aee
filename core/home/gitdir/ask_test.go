package gitdir_test

import (
	"os"
	"slices"
	"testing"

	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/space/spacetest"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc/proctest"
)

func TestGitIsAskedWithoutRunningTheProjectsCommands(t *testing.T) {
	proctest.Need(t, "git")
	a := spacetest.New(t, spacetest.Files{"p/é": "text\n", "p/.gitignore": "*.log\n", "p/kept.log": ""}, "PATH="+os.Getenv("PATH"))
	g, ctx := gitdir.Git{Host: a.Store.Host, Top: a.Home + "/p"}, t.Context()
	git := func(args ...string) { t.Helper(); spacetest.Must(t, g.Command(ctx, nil, nil, args...).Run()) }
	git("init")
	git("add", "--force", ".")
	git("-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-m", "first")
	index, saved := g.Top+"/.git/index", a.Outside+"/index"
	spacetest.Must(t, disk.CopyFile(index, saved))
	git("config", "core.fsmonitor", "touch "+a.Outside+"/ran")

	if got, ok := g.Tracked(ctx); !ok || !slices.Equal(got, []string{".gitignore", "kept.log", "é"}) {
		t.Errorf("tracked: %q, %t", got, ok)
	}
	if got := g.Ignored(ctx, []string{":a.log", "kept.log", "b"}); !slices.Equal(got, []string{":a.log"}) {
		t.Errorf("ignored: %q", got)
	}
	if id := g.Blobs(ctx, "HEAD")["é"]; !gitdir.IsBlob(id, []byte("text\n")) || gitdir.IsBlob(id, []byte("text")) {
		t.Errorf("the blob's id is %q", id)
	}
	dir := gitdir.Git{Host: g.Host, Top: g.Top + "/.git"}
	if staged := dir.Staged(ctx, index); staged == "" || staged != dir.Staged(ctx, saved) {
		t.Error("a copy of the index stages something else")
	}
	git("read-tree", "--empty")
	if dir.Staged(ctx, index) == dir.Staged(ctx, saved) || dir.Staged(ctx, g.Top+"/é") != "" {
		t.Error("an emptied index stages the same as a full one, or as a damaged one")
	}
	spacetest.WantFiles(t, a.Outside, spacetest.Files{"ran": spacetest.Absent})
}

func TestWithoutGitNothingIsTakenForGranted(t *testing.T) {
	a := spacetest.New(t, nil)
	g := gitdir.Git{Host: a.Store.Host, Top: a.Home}
	if _, ok := g.Tracked(t.Context()); ok || len(g.Ignored(t.Context(), []string{"a"})) > 0 || g.Staged(t.Context(), "a") != "" {
		t.Error("a git that is not there has answered")
	}
}
