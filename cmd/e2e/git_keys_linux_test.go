package e2e

import (
	"strings"
	"testing"
)

func TestARunCannotRedirectTheHostsNextPush(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, backend string) {
		if backend != "overlay" {
			return // where nothing is held back, the keys are only reported
		}
		w.sh(`git init -q --bare ../origin.git; git remote add origin ../origin.git; git push -qu origin main`)
		wantNone(t, w.said(`git branch topic; git config branch.topic.remote origin; git config branch.topic.merge refs/heads/topic`), "wait")
		wantText(t, w.sh("git config branch.topic.remote"), "origin")

		const list = "git config --local --list"
		before := w.sh(list)
		w.said(`git init -q --bare x.git; printf '#!/bin/sh\ntouch ~/ran\n' >x.git/hooks/pre-receive; chmod +x x.git/hooks/pre-receive
			git config branch.main.remote "$PWD/x.git"; git remote add new "$PWD/x.git"; git config user.email other@example.com`)
		// A remote that still waits is not one that the user has.
		w.said(`git config branch.wip.remote new; git config branch.wip.merge refs/heads/wip`)
		w.wantWaiting("modified ~/code/app/.git/config")
		wantText(t, w.sh(list), strings.TrimSpace(before))
		w.sh(`git push -q; test ! -e ~/ran`)

		w.review("apply", "--all")
		wantText(t, w.sh("git config branch.wip.remote; git config user.email"), "new\nother@example.com")
	})
}
