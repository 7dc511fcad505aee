package faults

import (
	"fmt"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// These commands change several files, each in one step. However they are
// interrupted, no file of the user's is lost or cut short, and a second try finishes the work.
func TestFaultsLoseNothingOfTheHosts(t *testing.T) {
	t.Parallel()
	const (
		account = `cd; mkdir -p .keys .tool acme; echo one >.keys/a; echo two >.keys/b; echo old >.tool/a; echo old >.tool/b
			printf '[user]\n' >.gitconfig; quarters create acme --dotfiles ~/.tool; echo mine >.quarters/spaces/acme/home/.tool/b; `
		inHome  = `cd; s=.quarters/spaces/acme/home; `
		guard   = `quarters bind acme ~/acme --guard-host`
		unlock  = `rm -f .gitconfig.lock; ` // as the error asks, and as after a killed git
		keysIn  = `grep -qs one $s/.keys/a && grep -qs two $s/.keys/b`
		ownLine = `test "$(grep -v include .gitconfig)" = '[user]'`
	)
	for _, c := range []struct{ name, prepare, command, always, finish string }{
		{
			"adopt", "", "adopt acme ~/.keys --move",
			`{ grep -qs one .keys/a && grep -qs two .keys/b; } || { ` + keysIn + `; }`,
			`test ! -e .keys || quarters adopt acme .keys --move; test ! -e .keys; ` + keysIn,
		},
		{
			"guard", "", "bind acme HOME/acme --guard-host", ownLine,
			unlock + guard + `; test "$(grep -c include .gitconfig)" = 1; grep -q acme .quarters/bindings/guard.gitconfig`,
		},
		{
			"unguard", guard, "unbind HOME/acme", ownLine,
			unlock + `quarters unbind acme || quarters recover --confirm stale-state; test "$(cat .gitconfig)" = '[user]'`,
		},
		{
			"dotfiles", "echo new | tee .tool/a .tool/b .tool/c", "exec acme -- true",
			`grep -qx 'old\|new' $s/.tool/a; grep -qx mine $s/.tool/b`,
			`echo newer | tee .tool/a .tool/c; quarters exec acme true; test "$(ls -A $s/.tool | xargs) $(cat $s/.tool/* | xargs)" = 'a b c newer mine newer'`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			run := func(t *testing.T, nth int, fault e2e.Mishap) (calls []string) {
				w := e2e.NewWorld(t)
				w.Sh(account + c.prepare)
				_, calls = w.Injected(nth, fault, strings.Fields(strings.Replace(c.command, "HOME", w.Home, 1))...)
				w.Sh(inHome + c.always)
				w.Sh(inHome + c.finish)
				return calls
			}
			calls := run(t, 0, e2e.Mishap{})
			for i, call := range calls {
				for j, fault := range e2e.Mishaps {
					if *everyFault || inSample(i, j, len(calls)) {
						t.Run(fmt.Sprintf("%s-at-%d-%s", fault.Name, i+1, call), func(t *testing.T) { run(t, i+1, fault) })
					}
				}
			}
		})
	}
}
