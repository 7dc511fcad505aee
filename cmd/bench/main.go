// Bench times Quarters beside its peers, in turns, and prints each ratio next to its target.
// It works in a throwaway home. Started as root, it also runs as a throwaway user.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/platform/proc"
)

type group struct {
	name string
	run  func(*bench)
	wide bool // compares two sizes of input, rather than two programs
}

var groups = []group{
	{"launch", launchRows, false},
	{"hook", hookRows, false},
	{"layer", layerRows, false},
	{"search", searchRows, false},
	{"waiting", waitingRows, false},
	{"project", projectRows, false},
	{"fork", forkRows, false},
	{"lend", lendRows, false},
	{"network", networkRows, false},
	{"store", storeRows, false},
	{"copies", copyRows, false},
	{"large", largeRows, false},
	{"wide-store", wideStoreRows, true},
	{"wide-layer", wideLayerRows, true},
	{"wide-copies", wideCopyRows, true},
}

func main() {
	log.SetFlags(0)
	bin := flag.String("bin", ".build", "the `directory` with release builds of quarters, floor, supervisor and traffic")
	wide := flag.Bool("wide", false, "time every command on a small and a large input instead")
	strict := flag.Bool("strict", false, "fail if a target is missed")
	flag.Parse()
	for _, name := range flag.Args() {
		if !slices.ContainsFunc(groups, func(g group) bool { return g.name == name }) {
			log.Fatalf("there is no group %q", name)
		}
	}
	dir, err := filepath.Abs(*bin)
	if err != nil {
		log.Fatal(err)
	}
	// Ctrl-C then ends only the command that is being timed, whose failure tears the account down.
	proc.YieldKeys()
	missed := 0
	for _, g := range groups {
		if slices.Contains(flag.Args(), g.name) || (flag.NArg() == 0 && g.wide == *wide) {
			missed += runGroup(g, dir)
		}
	}
	fmt.Printf("\nTargets missed: %d\n", missed)
	if missed > 0 && *strict {
		os.Exit(1)
	}
}

func runGroup(g group, bin string) int {
	fmt.Printf("\n%s\n", strings.ToUpper(g.name))
	b := &bench{}
	defer b.tearDown()
	b.setUp(bin)
	g.run(b)
	return b.missed
}
