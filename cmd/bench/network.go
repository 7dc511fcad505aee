package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const downloadSize = 2 << 30

func networkRows(b *bench) {
	b.liveIn()
	b.commit()
	b.sh("quarters create agent --layer")
	got := b.turns(200, run("quarters exec agent --net @agent --net @packages /bin/true"), run("quarters exec agent /bin/true"))
	b.adds("exec with a network limit, against without", got[0], got[1], 5*time.Millisecond)

	server, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	defer server.Close()
	go serveTraffic(server)
	address := server.Addr().String()
	limited := "quarters exec agent --net " + address + " "
	download := b.timedTurns(7, limited+"traffic download "+address, "traffic download "+address)
	b.atMost("a download of 2 GiB, against the loopback address", download[0], download[1], 3)
	connect := b.timedTurns(7, limited+"traffic connect "+address, "traffic connect "+address)
	b.adds("a new connection and its first echo, likewise", connect[0], connect[1], 300*time.Microsecond)

	holder := b.command(strings.Fields(limited + "traffic hold " + address)...)
	input, _ := holder.StdinPipe()
	output, _ := holder.StdoutPipe()
	check(holder.Start())
	defer func() { _, _ = input.Close(), holder.Wait() }()
	_, err = bufio.NewReader(output).ReadString('\n')
	check(err)
	cpu, mib := watchIdle(b.keeper())
	b.memory("the keeper, with 1,000 open connections", mib, 50)
	b.idle("  the same, idle", cpu)
}

// serveTraffic sends a download, or an echo, as the first byte of a connection says.
func serveTraffic(server net.Listener) {
	piece := make([]byte, 1<<20)
	for conn, err := server.Accept(); err == nil; conn, err = server.Accept() {
		go func(conn net.Conn) {
			defer conn.Close()
			wish := make([]byte, 1)
			_, _ = conn.Read(wish) // the client reports any failure
			if wish[0] != 'd' {
				_, _ = conn.Write(wish)
				_, _ = io.Copy(io.Discard, conn)
				return
			}
			for range downloadSize / len(piece) {
				_, _ = conn.Write(piece)
			}
		}(conn)
	}
}

// timedTurns is turns for commands that print their own time, in nanoseconds.
func (b *bench) timedTurns(rounds int, lines ...string) []sample {
	times := make([][]int, len(lines))
	for range rounds {
		for i, line := range lines {
			took, err := strconv.Atoi(strings.TrimSpace(b.sh(line)))
			check(err)
			times[i] = append(times[i], took)
		}
	}
	samples := make([]sample, len(lines))
	for i := range samples {
		slices.Sort(times[i])
		samples[i].time = time.Duration(times[i][rounds/2])
	}
	return samples
}

// keeper finds the side process that was started from the account's copy of quarters.
func (b *bench) keeper() (pid int) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		arguments, _ := os.ReadFile(process + "/cmdline")
		if bytes.Equal(arguments, []byte(b.root+"/bin/quarters\x00__keep\x00")) {
			_, _ = fmt.Sscanf(process, "/proc/%d", &pid)
			return pid
		}
	}
	log.Panic("there is no keeper")
	return 0
}

func (b *bench) adds(label string, ours, peer sample, most time.Duration) {
	added := ours.time - peer.time
	b.row(label, short(ours.time), short(peer.time), "+"+short(added), "≤ +"+most.String(), added <= most)
}
