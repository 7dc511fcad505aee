package lending

import (
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestARunCannotRedirectTheHostsNextPush(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, backend string) {
		if backend != "overlay" {
			return // where nothing is held back, the keys are only reported
		}
		w.Sh(`git init -q --bare ../origin.git; git remote add origin ../origin.git; git push -qu origin main`)
		e2e.WantNone(t, w.Said(`git branch topic; git config branch.topic.remote origin; git config branch.topic.merge refs/heads/topic`), "wait")
		e2e.WantText(t, w.Sh("git config branch.topic.remote"), "origin")

		const list = "git config --local --list"
		before := w.Sh(list)
		w.Said(`git init -q --bare x.git; printf '#!/bin/sh\ntouch ~/ran\n' >x.git/hooks/pre-receive; chmod +x x.git/hooks/pre-receive
			git config branch.main.remote "$PWD/x.git"; git remote add new "$PWD/x.git"; git config user.email other@example.com`)
		// A remote that still waits is not one that the user has.
		w.Said(`git config branch.wip.remote new; git config branch.wip.merge refs/heads/wip`)
		w.WantWaiting("modified ~/code/app/.git/config")
		e2e.WantText(t, w.Sh(list), strings.TrimSpace(before))
		w.Sh(`git push -q; test ! -e ~/ran`)

		w.Review("apply", "--all")
		e2e.WantText(t, w.Sh("git config branch.wip.remote; git config user.email"), "new\nother@example.com")
	})
}
