package main

import (
	"fmt"
	"os/exec"

	"example.com/quarters/core/text/human"
)

// nodeProject has 2,000 files of its own, and installs 48,000 from 600 packages. Those come from the disk, so npm asks no registry.
const nodeProject = `printf 'node_modules\n.env\n' >.gitignore; echo PORT=3000 >.env; mkdir ../packed
	for dir in ../packages/*; do
		name=${dir##*/}; echo "{\"name\": \"$name\", \"version\": \"1.0.0\"}" >$dir/package.json
		tar -czf ../packed/$name.tgz -C ../packages $name
	done
	echo '{"name": "app", "version": "1.0.0"}' >package.json
	npm install ` + offline + ` ../packed/*.tgz`

const offline = "--offline --no-audit --no-fund --no-update-notifier --loglevel=error"

// forkRows times making a fork of a Node project of 50,000 files, and listing its changes.
func forkRows(b *bench) {
	npm, err := exec.LookPath("npm")
	check(err)
	node, err := exec.LookPath("node")
	check(err)
	b.sh(fmt.Sprintf("ln -s %s %s ../bin", human.ShellWord(npm), human.ShellWord(node)))
	b.liveIn()
	b.grow(b.root+"/work/src", 2000, 25, 4096)
	for i := range 600 {
		b.grow(fmt.Sprintf("%s/packages/p%d", b.root, i), 79, 10, 4096)
	}
	b.own(b.root + "/packages")
	b.sh(nodeProject)
	b.commit()
	b.sh("git config user.email someone@example.com; sync")

	// Nothing is deleted between the rounds: ext4 is slow to make files for a while after that.
	const fork = "name=f$(date +%s%N); quarters create $name --fork; quarters exec $name /bin/true"
	got := b.turns(3, script(fork).after("sync"), script("cp -a . $(mktemp -dp ..); sync -f .").after("sync"),
		script("dir=$(mktemp -dp ..); git worktree add -q --detach $dir; cd $dir; npm ci "+offline).after("sync"))
	b.atMost("a fork of 50,000 files and a launch, against cp -a", got[0], got[1], 1)
	b.faster("  against git worktree add and npm ci", got[0], got[2], 2)
	b.memory("  that fork", got[0].mib, 100)

	const edit = `for file in src/d0/e0/f1*; do echo x >>$file; done; git commit -qam work; echo x >>src/d0/e1/f30; echo new >src/new`
	b.sh("quarters create listed --fork; quarters exec listed -- sh -ec '" + edit + "'; " + edit + "; sed -i 1s/^/x/ src/d0/e0/f1*; sleep 1; git status")
	got = b.turns(60, run("quarters fork listed list"), run("git status"))
	b.atMost("fork list, against git status", got[0], got[1], 2)
}
