package lender

import (
	"encoding/binary"
	"encoding/json"
	"os"
	"strings"
	"syscall"
	"testing"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/core/space/spacetest"
)

// The host of the fuzzer has these programs and no others. Each notes how it was run.
const noteArguments = `printf '%s\n' "${0##*/} $*" >>"$HOME/ran"`

var lentAddress = hostgit.Address{Scheme: hostgit.SSH, Host: "server", Path: "lent"}

// newFuzzedLender lends fetches from one remote, and the command "tool go".
func newFuzzedLender(f *testing.F) (l *lender, home string) {
	account := spacetest.New(f, spacetest.Files{"app/": "", "bin/": "", "secret": "hidden"})
	home = account.Home
	for _, name := range []string{"ssh", "tool"} {
		spacetest.Must(f, writeScript(home+"/bin/"+name, noteArguments))
	}
	for name, value := range map[string]string{"HOME": home, "PATH": home + "/bin", "GIT_SSH": "", "GIT_SSH_COMMAND": ""} {
		f.Setenv(name, value)
	}
	l = &lender{gitCore: home + "/bin", project: hostgit.Project{Remotes: hostgit.Remotes{{Name: "origin", Address: lentAddress, Push: true}}}}
	l.Lends = []settings.Lend{settings.LendGitRead, "tool go"}
	l.Project, l.Private = statefile.Name(home+"/app"), statefile.Name(account.Outside)
	return l, home
}

// send has the lender answer one message, with or without pipes. The run hangs up on every task.
func send(t *testing.T, l *lender, message []byte, withPipes bool) {
	lendersEnd, far, err := wire.Pair()
	spacetest.Must(t, err)
	var rights []byte
	if withPipes {
		r, w, err := os.Pipe()
		spacetest.Must(t, err)
		defer wire.Files{r, w}.Close()
		rights = syscall.UnixRights(int(r.Fd()), int(w.Fd()), int(w.Fd()))
	}
	answered := make(chan struct{})
	go func() {
		l.answer(t.Context(), lendersEnd, os.Getppid(), l.dispatch)
		lendersEnd.Close()
		close(answered)
	}()
	spacetest.Must(t, syscall.Sendmsg(int(far.Fd()), binary.BigEndian.AppendUint32(nil, uint32(len(message))), rights, nil, 0))
	_, _ = far.Write(message) // the lender may have had enough
	run, err := wire.Adopt(far)
	spacetest.Must(t, err)
	defer run.Close()
	for reply := (wire.Call{}); err == nil && reply.Kind != wire.Done; {
		var files wire.Files
		files, err = run.Receive(&reply)
		files.Close()
	}
	<-answered
}

func FuzzOnlyWhatIsLentRunsOnTheHost(f *testing.F) {
	l, home := newFuzzedLender(f)
	for _, call := range []wire.Call{
		{Kind: wire.Connect, Address: lentAddress, Args: []statefile.Name{hostgit.UploadPack}, Version2: true},
		{Kind: wire.Connect, Address: lentAddress, Args: []statefile.Name{hostgit.ReceivePack}},
		{Kind: wire.Connect, Address: hostgit.Address{Scheme: hostgit.SSH, Host: "-oProxyCommand=tool", Path: "lent"}, Failed: true},
		{Kind: wire.Command, Args: []statefile.Name{"tool", "go", "--title=a"}, Dir: "/"},
		{Kind: wire.Command, Args: []statefile.Name{"tool", "go", "../secret"}},
		{Kind: wire.Command, Args: []statefile.Name{"tool"}, Failed: true},
		{Kind: wire.Sign, Data: []byte("tree")},
		{Kind: wire.Git, Args: []statefile.Name{"push"}},
	} {
		message, err := json.Marshal(call)
		spacetest.Must(f, err)
		f.Add(message, true)
		f.Add(message, false)
	}
	f.Fuzz(func(t *testing.T, message []byte, withPipes bool) {
		t.Chdir(string(l.Private))
		spacetest.Must(t, os.WriteFile(home+"/ran", nil, 0o600))
		send(t, l, message, withPipes)
		noted, err := os.ReadFile(home + "/ran")
		spacetest.Must(t, err)

		ran := strings.TrimSuffix(strings.Replace(string(noted), " -o SendEnv=GIT_PROTOCOL", "", 1), "\n")
		words := strings.Split(ran, " ")
		const ssh = "ssh -o ControlMaster=no server "
		switch {
		case ran == "", ran == ssh+"git-upload-pack 'lent'", ran == ssh+"git-upload-archive 'lent'":
		case !startsWith(words, []string{"tool", "go"}), ran == "tool go ../secret":
			t.Errorf("the host ran: %s", ran)
		}
	})
}

func FuzzTheHelperForHTTPIsNeverSentElsewhere(f *testing.F) {
	f.Add("capabilities\noption progress true\nlist\nfetch a b\n\nstateless-connect git-upload-pack\n0014command=ls-refs\n0000")
	f.Add("list for-push\npush a:b\nget https://example.com/api out\n")
	f.Fuzz(func(t *testing.T, commands string) {
		l := &lender{Terms: wire.Terms{Lends: []settings.Lend{settings.LendGitRead}}}
		var passed strings.Builder
		l.screenCommands(hostgit.Remote{Push: true}, strings.NewReader(commands), &passed)
		if !strings.HasPrefix(commands, passed.String()) {
			t.Fatalf("the helper got %q", passed.String())
		}
		for line := range strings.Lines(passed.String()) {
			if line[0] == '0' {
				return // the helper takes the rest for packets, or ends
			}
			// These are all the helper's commands that do more than fetch, as it matches them.
			for _, start := range []string{"get ", "push ", "list for-push", "stateless-connect git-receive-pack"} {
				if strings.HasPrefix(line, start) {
					t.Errorf("the helper got %q", line)
				}
			}
		}
	})
}
