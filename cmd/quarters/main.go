// Quarters gives one account several homes. With no arguments it opens a
// full-screen manager; everything is also a command.
package main

import (
	"os"
	"path/filepath"

	_ "a.invalid/noquery" // in tui/noquery

	"example.com/quarters/core/launch/keeper"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/core/launch/sshadapter"
	"example.com/quarters/platform/work"
)

func main() {
	if name := filepath.Base(os.Args[0]); sshadapter.Handles(name) {
		os.Exit(runAdapter(name, os.Args[1:]))
	}
	if len(os.Args) > 3 && os.Args[1] == wire.Word {
		borrow(wire.Role(os.Args[2]), os.Args[3], os.Args[4:])
	}
	if len(os.Args) == 2 && os.Args[1] == keeper.Word {
		os.Exit(runKeeper())
	}
	work.KeepHeapTight()
	os.Exit(run(os.Args[1:]))
}
