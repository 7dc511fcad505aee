package e2e

import (
	"fmt"
	"strings"
	"testing"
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
			run := func(t *testing.T, nth int, fault mishap) (calls []string) {
				w := newWorld(t)
				w.sh(account + c.prepare)
				_, calls = w.injected(nth, fault, strings.Fields(strings.Replace(c.command, "HOME", w.home, 1))...)
				w.sh(inHome + c.always)
				w.sh(inHome + c.finish)
				return calls
			}
			calls := run(t, 0, mishap{})
			for i, call := range calls {
				for j, fault := range mishaps {
					if *everyFault || inSample(i, j, len(calls)) {
						t.Run(fmt.Sprintf("%s-at-%d-%s", fault.name, i+1, call), func(t *testing.T) { run(t, i+1, fault) })
					}
				}
			}
		})
	}
}
