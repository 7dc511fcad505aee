package main

import (
	"fmt"
	"syscall"
	"time"
)

const bwrapBind = "bwrap --bind / / /bin/true"

// Two runs of one thing differ by a few percent, so "the same" has this much room.
const theSame = 1.15

func launchRows(b *bench) {
	b.liveIn()
	b.sh("quarters create work; echo 'export A=1' >.envrc; direnv allow")
	got := b.turns(400, run("quarters exec work /bin/true"), run("floor"), run("direnv exec . /bin/true"), run("quarters host /bin/true"), run("supervisor"))
	b.atMost("exec, against Go with the same libraries and signals", got[0], got[4], 1.2)
	b.beside("  against a bare Go program", got[0], got[1])
	b.beside("  start-up alone, against that", got[3], got[1])
	b.faster("exec, against direnv exec", got[0], got[2], 5)
	if b.user == nil {
		fmt.Println("  exec --home-view needs a throwaway user: run this as root")
	} else {
		got = b.turns(400, run("quarters exec work --home-view /bin/true"), run("quarters exec work /bin/true"), run(bwrapBind))
		b.atMost("exec --home-view, against a plain exec", got[0], got[1], 1.25)
		b.beside("  against bwrap --bind", got[0], got[2])
	}
	b.grow(b.home+"/.config/editor", 2000, 25, 2048)
	b.sh("quarters create lived-in --dotfiles ~/.config/editor")
	got = b.turns(200, run("quarters exec lived-in /bin/true"), run("quarters exec work /bin/true"))
	added := got[0].time - got[1].time
	b.row("exec with 2,000 dotfiles, against none", short(got[0].time), short(got[1].time), "+"+short(added), "≤ +10 ms", added <= 10*time.Millisecond)

	supervisor := b.command("quarters", "exec", "work", "sleep", "60")
	check(supervisor.Start())
	cpu, mib := watchIdle(supervisor.Process.Pid)
	check(supervisor.Process.Signal(syscall.SIGTERM))
	_ = supervisor.Wait()
	b.memory("a waiting supervisor", mib, 12)
	b.idle("a waiting supervisor", cpu)
}

// hookRows times 1,000 prompts of bash, each in another directory than the last.
func hookRows(b *bench) {
	b.sh(`quarters create work; for i in $(seq 50); do mkdir -p ~/code/$i; quarters bind work ~/code/$i; done
		mkdir a b; yes 'cd a; cd ../b; cd ..' | head -333 | tr ';' '\n' >moves
		echo 'eval "$(quarters hook bash)"' >quarters.rc; echo 'eval "$(direnv hook bash)"' >direnv.rc; : >none.rc`)
	prompts := func(hook string) trial { return script("bash --rcfile " + hook + ".rc -i <moves") }
	got := b.turns(3, prompts("quarters"), prompts("direnv"), prompts("none"))
	b.faster("1,000 prompts with 50 bindings, against direnv", got[0], got[1], 6)
	b.beside("  against no hook", got[0], got[2])
}
