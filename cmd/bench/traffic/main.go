// Traffic is the client of the network's benchmarks. It times itself, so that its launch is not counted.
//
//	traffic download ADDRESS   prints the nanoseconds that a download took
//	traffic connect ADDRESS    prints the median nanoseconds from dialling to the first echo
//	traffic hold ADDRESS       opens a thousand connections, says so, and keeps them until its input ends
package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"runtime"
	"slices"
	"time"
)

func main() {
	switch address := os.Args[2]; os.Args[1] {
	case "download":
		start, conn, buffer := time.Now(), open(address, 'd'), make([]byte, 256<<10)
		for err := error(nil); err == nil; {
			_, err = conn.Read(buffer)
		}
		fmt.Println(int64(time.Since(start)))
	case "connect":
		times := make([]time.Duration, 500)
		for i := range times {
			start := time.Now()
			conn := open(address, 'e')
			times[i] = time.Since(start)
			conn.Close()
		}
		slices.Sort(times)
		fmt.Println(int64(times[len(times)/2]))
	case "hold":
		conns := make([]net.Conn, 1000)
		for i := range conns {
			conns[i] = open(address, 'e')
		}
		fmt.Println("open")
		_, _ = io.Copy(io.Discard, os.Stdin)
		runtime.KeepAlive(conns)
	}
}

// open sends the server one byte, and waits for the first of its answer.
func open(address string, wish byte) net.Conn {
	conn, err := net.Dial("tcp", address)
	if err == nil {
		_, err = conn.Write([]byte{wish})
	}
	if err == nil {
		_, err = conn.Read(make([]byte, 1))
	}
	if err != nil {
		log.Fatal(err)
	}
	return conn
}
