package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

func layerRows(b *bench) {
	b.liveIn()
	b.commit()
	b.grow(b.home+"/data", 1000, 25, 64)
	large := b.root + "/large"
	b.sh("cp -a ~ " + large)
	b.grow(large+"/more", 189_000, 25, 64)
	b.grow(large+"/.config", 10_000, 5, 64)
	inLarge := "env HOME=" + large + " " + b.root + "/bin/"
	b.sh("quarters create over --layer;" + inLarge + "quarters create over --layer")
	got := b.turns(200, run(launchOver), run(bwrapBind))
	b.atMost("exec on the overlay, against bwrap --bind", got[0], got[1], 3.5)

	b.sh("quarters run true")
	got = b.turns(100, run("quarters run /bin/true"), run(launchOver), run("quarters run quarters status"))
	b.beside("run, with its limit and its lend, against that exec", got[0], got[1])
	b.beside("  status inside it, against that run", got[2], got[0])

	// Small files with no ending could all be tokens, so a launch looks at each.
	got = b.turns(9, run(inLarge+launchOver), run("du -s --exclude .quarters "+large))
	b.atMost("exec with 200,000 files to watch, against du -s", got[0], got[1], 0.6)

	const edit = `for i in $(seq 0 99); do echo x >>~/data/d0/e$((i/25))/f$i; done`
	b.sh(inLarge + "quarters exec over -- sh -c '" + edit + "'")
	twin := b.root + "/twin"
	b.sh("mkdir " + twin + "; cp -a " + large + "/data " + large + "/.config " + large + "/more " + twin + "; HOME=" + twin + "; " + edit)
	diff := run("diff -rq -x .quarters " + large + " " + twin)
	diff.fails = true
	b.faster("home list, 100 changes, against diff -rq", b.turns(30, run(inLarge+"quarters home over list"))[0], b.turns(3, diff)[0], 200)

	b.grow(b.home+"/.config", 3000, 25, 2048)
	b.sh("quarters create linked --layer; quarters exec linked --backend links true")
	got = b.turns(15, run("quarters exec linked --backend links /bin/true"), run("cp -a "+b.home+"/.config ../copy").after("rm -rf ../copy"))
	b.atMost("exec on links, against cp -a of 3,000 files", got[0], got[1], 0.5)

	b.sh(`seq -f %060.0f 260000 >~/long
		quarters exec over -- sh -c 'yes a line of text | head -c 1G >~/huge; sed -i 1~1000s/0/x/ ~/long'`)
	b.memory("diff of 1 GiB, and of 260 edits in 16 MB", b.once(run("quarters home over diff")).mib, 100)
}

const launchOver = "quarters exec over --backend overlay /bin/true"

// waitingRows times a layer in which a new tree of 100,000 files waits.
func waitingRows(b *bench) {
	b.liveIn()
	b.commit()
	source := b.root + "/tree"
	b.grow(source, 100_000, 25, 1024)
	b.sh("quarters create over --layer; quarters create none --layer; quarters exec over --backend overlay -- cp -a " + source + " ~/tree; sync")
	got := b.turns(60, run(launchOver), run("quarters exec none --backend overlay /bin/true"))
	b.atMost("exec with 100,000 files waiting, against none", got[0], got[1], 2)

	b.within("a new row in the manager, with none waiting", b.newRows("none", "2"), time.Second)
	b.within("  with 100,000 files waiting", b.newRows("over", "j2"), time.Second)

	got = b.turns(3, run("quarters home over apply --all").after("sync"), run("quarters home over undo").after("sync"),
		script("cp -a "+source+" $(mktemp -dp ..); sync -f .").after("sync"))
	b.faster("home apply of them, against cp -a", got[0], got[2], 2)
	b.faster("home undo of that, against cp -a", got[1], got[2], 2)

	b.sh("quarters exec over -- cp -a " + source + " ~/tree/again")
	for _, command := range []string{"exec over /bin/true", "status over", "home over list", "home over apply --all", "home over undo"} {
		b.memory(command+", 200,000 files", b.once(run("quarters "+command)).mib, 100)
	}
	got = b.turns(1, run("quarters home over discard --all").after("sync"), run("rm -rf ../doomed").after("mkdir ../doomed; for i in 1 2; do cp -a "+source+" ../doomed/$i; done; sync"))
	b.faster("home discard of those, against rm -rf", got[0], got[1], 1.5)
	b.memory("  that discard", got[0].mib, 100)
}

// projectRows times the checkpoint that each layered launch makes of its project.
func projectRows(b *bench) {
	b.liveIn()
	b.grow(b.root+"/work", 50_000, 25, 4096)
	b.commit()
	b.sh("git init -q ../small; sync")
	got := b.turns(3, run(launchOver).after("quarters rm over --confirm over 2>&- || true; quarters create over --layer; sync"),
		script("cp -a . $(mktemp -dp ..); sync -f .").after("sync"))
	b.atMost("the first checkpoint of 50,000 files, against cp -a", got[0], got[1], 1)
	b.memory("  that launch", got[0].mib, 100)

	b.sh("quarters create small --layer")
	got = b.turns(15, run(launchOver), run("env -C ../small "+b.root+"/bin/quarters exec small /bin/true"), run("git status"))
	b.atMost("what a later one adds, against git status", sample{time: got[0].time - got[1].time}, got[2], 2)

	b.sh("quarters exec over -- sh -c 'rm -r d0/e0; echo x >>README'")
	got = b.turns(5, run("quarters project over list --json"), run("git status"))
	b.beside("project list --json, against git status", got[0], got[1])
}

// newRows is the median time from a write of a program that goes on running to its row in Review, which the keys open.
func (b *bench) newRows(space, keys string) sample {
	shell := b.command("quarters", "exec", space, "sh")
	script, err := shell.StdinPipe()
	check(err)
	check(shell.Start())
	manager := b.command("quarters")
	terminal := openTerminal(manager)
	defer terminal.Close()
	awaitText(terminal, "NAME")
	_, err = terminal.WriteString(keys)
	check(err)
	var times []time.Duration
	for i := range 6 {
		time.Sleep(time.Second)
		start, name := time.Now(), strings.Repeat(string(rune('k'+i)), 12)
		_, err := fmt.Fprintf(script, "rm -f ~/.row-*; echo x >~/.row-%s\n", name)
		check(err)
		awaitText(terminal, name)
		times = append(times, time.Since(start))
	}
	quit(manager, terminal)
	_, err = fmt.Fprintln(script, "rm ~/.row-*; exit")
	check(errors.Join(err, shell.Wait()))
	// The first includes the manager's start.
	return sample{time: slices.Sorted(slices.Values(times[1:]))[2]}
}
