package main

const removeNew = "quarters rm new --confirm new 2>&- || true; sync"

// Each side starts with nothing unwritten, and ends with its work on the disk.
func copyRows(b *bench) {
	b.sh("quarters create src")
	source := b.home + "/.quarters/spaces/src/home"
	b.grow(source+"/data", 31_600, 25, 17_000)
	got := b.turns(7, script("quarters clone src new$$").after("sync"),
		script("cp -a "+source+" $(mktemp -dp .); sync -f .").after("sync"),
		script("to=$(mktemp -dp $PWD); cd "+source+"/data; ls | xargs -P $(nproc) -n 8 cp -at $to; sync -f .").after("sync"))
	b.atMost("clone of 540 MB, against cp -a on all cores", got[0], got[2], 1)
	b.beside("  against one cp -a", got[0], got[1])

	b.sh("quarters snapshot create src first; restic -q -r repo init; restic -q -r repo backup " + source + "; cp -a " + source + " copy")
	got = b.turns(5, run("quarters snapshot create src").after("sync"),
		script("rsync -a --link-dest=$PWD/copy "+source+"/ $(mktemp -dp .); sync -f .").after("sync"),
		run("restic -q -r repo backup "+source).after("sync"))
	b.faster("snapshot of no change, against rsync", got[0], got[1], 20)
	b.faster("snapshot of no change, against restic", got[0], got[2], 20)

	editTen := func(home string) string {
		return "for i in $(seq 0 9); do date +%N >>" + home + "/data/d$i/e$((i*20))/f$((i*500)); done; sync"
	}
	b.sh("cp -a copy mirror")
	got = b.turns(5, run("quarters snapshot restore src first").after(editTen(source)),
		script("rsync -a --delete copy/ mirror; sync -f .").after(editTen("mirror")))
	b.atMost("restore of ten files, against rsync --delete", got[0], got[1], 1)

	got = b.turns(5, run("quarters export src a.tar.zst").after("rm -f a.tar.zst; sync"),
		script("tar -c -C "+source+" . | zstd -q >b.tar.zst; sync b.tar.zst").after("rm -f b.tar.zst; sync"))
	b.atMost("export, against tar piped to zstd", got[0], got[1], 1.1)
}

func largeRows(b *bench) {
	b.sh("quarters create src")
	source := b.home + "/.quarters/spaces/src/home"
	b.grow(source+"/data", 200_000, 25, 256)
	for _, command := range []string{
		"clone src new", "snapshot create src first", "snapshot create src", "snapshot restore src first", "export src a.tar.zst", "import a.tar.zst twin",
	} {
		b.memory(command+", 200,000 files", b.once(run("quarters "+command)).mib, 100)
	}
	got := b.turns(1, run("quarters rm new --confirm new").after("sync"), run("rm -rf "+b.home+"/.quarters/spaces/twin").after("sync"))
	b.faster("rm of 200,000 files, against rm -rf", got[0], got[1], 1.5)
	b.memory("  that removal", got[0].mib, 100)
}
