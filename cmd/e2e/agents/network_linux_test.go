package agents

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

const devServer = `require("http").createServer((_, reply) => reply.end(require("greeting"))).listen(3000, "localhost")`

// publish puts the package greeting in a registry that the user's npm is set to.
func publish(n *e2e.Internet, w *e2e.World) {
	w.Sh(`cd; mkdir package; echo '{"name": "greeting", "version": "1.0.0"}' >package/package.json
		echo 'module.exports = "hello"' >package/index.js; tar czf greeting.tgz package
		printf '%s\n' registry=http://registry.example.com/ audit=false update-notifier=false >.npmrc`)
	n.Pages.HandleFunc("/greeting.tgz", func(reply http.ResponseWriter, r *http.Request) { http.ServeFile(reply, r, w.Home+"/greeting.tgz") })
	n.Pages.HandleFunc("/greeting", func(reply http.ResponseWriter, _ *http.Request) {
		release := e2e.Object{"name": "greeting", "version": "1.0.0", "dist": e2e.Object{"tarball": "http://registry.example.com/greeting.tgz"}}
		fmt.Fprint(reply, e2e.ToJSON(e2e.Object{"name": "greeting", "dist-tags": e2e.Object{"latest": "1.0.0"}, "versions": e2e.Object{"1.0.0": release}}))
	})
}

func TestNetworkLetsARealAgentWorkAndAsksBeforeAnUpload(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "claude", "npm")
	n := e2e.NewInternet(t)
	f := e2e.NewForge(t)
	publish(n, f.World)
	f.Sh(`echo 'network = ["@agent", "@packages"]' >~/.quarters/spaces/s/settings.toml; echo {} >package.json; echo '` + devServer + `' >server.js`)
	manager := f.Manager(120, 30)

	agent := startAgent(f.World, t, "unset HTTP_PROXY HTTPS_PROXY; exec quarters exec s --lend git --inherit ANTHROPIC_API_KEY -- "+claude)
	agent.do("npm install greeting && { node server.js >/dev/null 2>&1 & echo $! >$TMPDIR/server; }")
	e2e.WantText(t, f.Sh("curl -s localhost:"+f.HostPortOf("s", "3000")), "hello")
	agent.do("git switch -qc greet && git add package.json && git commit -qm Greet --no-gpg-sign && git push -q ssh greet")
	pushed := strings.TrimSpace(f.Sh("git -C $WORK/ssh.git rev-parse greet"))

	const upload = "curl -sf -d @file uploads.example.com"
	agent.do("! " + upload)
	e2e.WantNone(t, n.AllHeard(), "uploads")
	manager.Expect("Activity (1)")
	manager.Step("4", "✗ uploads.example.com:80")
	for _, detail := range []string{"localhost:3000", "registry.example.com:80", "greet to ssh", "new → " + pushed[:7]} {
		manager.Expect(detail)
	}
	manager.Step("a", "Allowed uploads.example.com in s")
	agent.do(upload + " && kill $(cat $TMPDIR/server)")
	e2e.WantMentions(t, n.AllHeard(), "POST uploads.example.com/ one")

	e2e.WantNone(t, agent.finish(), "refused")
	if pushes := f.LogOf("s")[0].Pushes; len(pushes) != 1 || pushes[0].New != pushed || pushes[0].Ref != "refs/heads/greet" {
		t.Errorf("the log has the pushes %+v", pushes)
	}
}

func TestNetworkCarriesSSHAndLeavesLendsAlone(t *testing.T) {
	t.Parallel()
	f := e2e.NewForge(t)
	port := strings.Fields(f.Sh("grep Port ~/.ssh/forge.conf"))[1]
	f.Sh("cp ~/.ssh/work $WORK/key")
	login := "ssh -F none -i $WORK/key -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -p " + port + " localhost echo logged in"
	e2e.WantMentions(t, f.Lent("--net localhost:"+port, login), "logged in")

	e2e.WantMentions(t, f.Lent("--net none --lend git --lend 'gh pr create'", "refused "+login+"; git fetch https; gh pr create"), "opened trunk in app")
	if lent := f.LogOf("s")[0].LentCommands; len(lent) != 1 || lent[0].Command != "gh pr create" {
		t.Errorf("the log has the lent commands %+v", lent)
	}
}
