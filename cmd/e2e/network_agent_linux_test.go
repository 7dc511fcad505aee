package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

const devServer = `require("http").createServer((_, reply) => reply.end(require("greeting"))).listen(3000, "localhost")`

// publish puts the package greeting in a registry that the user's npm is set to.
func (n *internet) publish(w *world) {
	w.sh(`cd; mkdir package; echo '{"name": "greeting", "version": "1.0.0"}' >package/package.json
		echo 'module.exports = "hello"' >package/index.js; tar czf greeting.tgz package
		printf '%s\n' registry=http://registry.example.com/ audit=false update-notifier=false >.npmrc`)
	n.pages.HandleFunc("/greeting.tgz", func(reply http.ResponseWriter, r *http.Request) { http.ServeFile(reply, r, w.home+"/greeting.tgz") })
	n.pages.HandleFunc("/greeting", func(reply http.ResponseWriter, _ *http.Request) {
		release := object{"name": "greeting", "version": "1.0.0", "dist": object{"tarball": "http://registry.example.com/greeting.tgz"}}
		fmt.Fprint(reply, toJSON(object{"name": "greeting", "dist-tags": object{"latest": "1.0.0"}, "versions": object{"1.0.0": release}}))
	})
}

func TestNetworkLetsARealAgentWorkAndAsksBeforeAnUpload(t *testing.T) {
	t.Parallel()
	need(t, "claude", "npm")
	n := newInternet(t)
	f := newForge(t)
	n.publish(f.world)
	f.sh(`echo 'network = ["@agent", "@packages"]' >~/.quarters/spaces/s/settings.toml; echo {} >package.json; echo '` + devServer + `' >server.js`)
	manager := f.manager(120, 30)

	agent := f.startAgent(t, "unset HTTP_PROXY HTTPS_PROXY; exec quarters exec s --lend git --inherit ANTHROPIC_API_KEY -- "+claude)
	agent.do("npm install greeting && { node server.js >/dev/null 2>&1 & echo $! >$TMPDIR/server; }")
	wantText(t, f.sh("curl -s localhost:"+f.hostPortOf("s", "3000")), "hello")
	agent.do("git switch -qc greet && git add package.json && git commit -qm Greet --no-gpg-sign && git push -q ssh greet")
	pushed := strings.TrimSpace(f.sh("git -C $WORK/ssh.git rev-parse greet"))

	const upload = "curl -sf -d @file uploads.example.com"
	agent.do("! " + upload)
	wantNone(t, n.allHeard(), "uploads")
	manager.expect("Activity (1)")
	manager.step("4", "✗ uploads.example.com:80")
	for _, detail := range []string{"localhost:3000", "registry.example.com:80", "greet to ssh", "new → " + pushed[:7]} {
		manager.expect(detail)
	}
	manager.step("a", "Allowed uploads.example.com in s")
	agent.do(upload + " && kill $(cat $TMPDIR/server)")
	wantMentions(t, n.allHeard(), "POST uploads.example.com/ one")

	wantNone(t, agent.finish(), "refused")
	if pushes := f.logOf("s")[0].Pushes; len(pushes) != 1 || pushes[0].New != pushed || pushes[0].Ref != "refs/heads/greet" {
		t.Errorf("the log has the pushes %+v", pushes)
	}
}

func TestNetworkCarriesSSHAndLeavesLendsAlone(t *testing.T) {
	t.Parallel()
	f := newForge(t)
	port := strings.Fields(f.sh("grep Port ~/.ssh/forge.conf"))[1]
	f.sh("cp ~/.ssh/work $WORK/key")
	login := "ssh -F none -i $WORK/key -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -p " + port + " localhost echo logged in"
	wantMentions(t, f.lent("--net localhost:"+port, login), "logged in")

	wantMentions(t, f.lent("--net none --lend git --lend 'gh pr create'", "refused "+login+"; git fetch https; gh pr create"), "opened trunk in app")
	if lent := f.logOf("s")[0].LentCommands; len(lent) != 1 || lent[0].Command != "gh pr create" {
		t.Errorf("the log has the lent commands %+v", lent)
	}
}
