package gitdir_test

import (
	"strings"
	"testing"

	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/space/spacetest"
)

func TestWhereADotGitFileLeads(t *testing.T) {
	const entry, module = "repo/.git/worktrees/tree", "repo/.git/modules/tree"
	// Each case changes some of these files. The result's paths are relative.
	usual := spacetest.Files{
		"repo/.git/HEAD": "", "repo/.git/objects/": "", "other/": "", "alias": "-> repo",
		"tree/.git": "gitdir: ../" + entry + "\n", entry + "/commondir": "../..\n", entry + "/gitdir": "../../../../tree/.git\n",
		module + "/HEAD": "", module + "/objects/": "", module + "/config": "[core]\n\tworktree = ../../../../tree\n",
	}
	for why, c := range map[string]struct {
		files spacetest.Files
		want  gitdir.Link // zero if it leads to no repository
	}{
		"a linked work tree": {nil, gitdir.Link{Dir: entry, Common: "repo/.git", PointsBack: true}},
		"CRLF, by way of a link": {
			spacetest.Files{"tree/.git": "gitdir: ../alias/.git/worktrees/tree\r\n"}, gitdir.Link{Dir: entry, Common: "repo/.git", PointsBack: true},
		},
		"another tree's entry": {
			spacetest.Files{entry + "/gitdir": "../../../../other/.git"}, gitdir.Link{Dir: entry, Common: "repo/.git"},
		},
		"an entry outside the repository": {
			spacetest.Files{"tree/.git": "gitdir: own", "tree/own/commondir": "../../repo/.git", "tree/own/gitdir": "../.git"},
			gitdir.Link{Dir: "tree/own", Common: "repo/.git"},
		},
		"a submodule": {spacetest.Files{"tree/.git": "gitdir: ../" + module}, gitdir.Link{Dir: module, Common: module, PointsBack: true}},
		"a submodule that has moved": {
			spacetest.Files{"tree/.git": "gitdir: ../" + module, module + "/config.worktree": "[core]\nworktree = ../../../../other"},
			gitdir.Link{Dir: module, Common: module},
		},
		"another project's repository": {spacetest.Files{"tree/.git": "gitdir: ../repo/.git"}, gitdir.Link{Dir: "repo/.git", Common: "repo/.git"}},
		"a plain directory":            {files: spacetest.Files{"tree/.git": "gitdir: ../other"}},
		"nothing":                      {files: spacetest.Files{"tree/.git": "gitdir: ../missing"}},
		"no gitdir line":               {files: spacetest.Files{"tree/.git": "../" + entry}},
		"a repository that is gone":    {files: spacetest.Files{entry + "/commondir": "missing"}},
	} {
		home := spacetest.New(t, usual).Home
		spacetest.Write(t, home, c.files)
		got, ok := gitdir.Follow(home + "/tree")
		got.Dir, got.Common = strings.TrimPrefix(got.Dir, home+"/"), strings.TrimPrefix(got.Common, home+"/")
		if ok != (c.want != gitdir.Link{}) || (ok && got != c.want) {
			t.Errorf("%s: got %+v, %t; want %+v", why, got, ok, c.want)
		}
	}
}
