package spaces

import (
	"slices"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// ownFiles makes a space whose start-up files are all the user's, and lose PATH as /etc/profile does.
func ownFiles(t *testing.T, kind, shell string) *e2e.World {
	t.Helper()
	e2e.Need(t, shell, "ssh")
	w, home := e2e.NewWorld(t), ""
	if kind == "clean" {
		w.OK("create", "work", "--shell", shell)
		home = ".quarters/spaces/work/home/"
	} else {
		w.OK("create", "work", "--shell", shell, "--layer")
	}
	for name, text := range map[string]string{
		".profile": "PATH=/usr/bin:/bin", ".zprofile": "PATH=/usr/bin:/bin\nearly=$(command -v ssh)", ".zshenv": "", ".zshrc": "",
		".bash_profile":                                "PROMPT_COMMAND=:",
		".config/fish/conf.d/quarters.fish":            "",
		".local/share/fish/generated_completions/none": "",
	} {
		w.Write(home+name, text+"\n")
	}
	return w
}

func TestShellsWithTheUsersOwnFilesKeepPathAndMarker(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"clean", "layered"} {
		for _, each := range []string{
			"sh exec work tmux", "sh enter work --login", "bash exec work tmux", "zsh exec work tmux", "zsh exec work zsh -l", "fish exec work fish",
		} {
			t.Run(kind+" "+each, func(t *testing.T) {
				t.Parallel()
				e2e.Need(t, "tmux")
				words := strings.Fields(each)
				w := ownFiles(t, kind, words[0])
				term := w.Terminal(200, 40, e2e.Binary, words[1:]...)
				term.Expect("[work] ")
				term.Send(`command -v ssh; env | grep -c -E '^(ENV=|(SHELL|ZDOTDIR)=.*/run/)' | sed 's/$/ left/'` + "\r")
				term.Expect("0 left")
				e2e.WantMentions(t, term.Screen(), "/run/quarters/")
				term.Send("exit\r")
				term.Wait()
			})
		}
		t.Run(kind+" zsh -lc", func(t *testing.T) {
			t.Parallel()
			w := ownFiles(t, kind, "zsh")
			said := w.In("work", `zsh -lc 'echo $early; command -v ssh; trap'; zsh -fc 'echo $ZDOTDIR'`)
			if strings.Count(said, "/run/quarters/") != 2 || strings.Contains(said, "DEBUG") {
				t.Errorf("want the adapter twice, no trap, and the true ZDOTDIR:\n%s", said)
			}
		})
	}
}

func TestGPGStartsConfinedAfterAnUnconfinedRun(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "gpg-connect-agent")
	w := e2e.MarkedAccount(t, true)
	w.OK("create", "work")
	w.OK("create", "agent", "--layer")
	for _, mode := range [][]string{{"work"}, {"work", "--home-view"}, {"agent", "--backend", "links"}, {"agent", "--backend", "overlay"}} {
		for _, confine := range [][]string{nil, {"--confine"}} {
			said := w.OK(slices.Concat([]string{"exec"}, mode, confine, []string{"--", "gpg-connect-agent", "getinfo pid", "/bye"})...)
			e2e.WantMentions(t, said, "OK")
			w.OK("stop", mode[0])
		}
	}
}

func TestGradlesLocalRepositoryIsTheSpaces(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "gradle")
	w := e2e.MarkedAccount(t, false)
	w.OK("create", "work")
	e2e.WantMentions(t, w.In("work", `echo 'println repositories.mavenLocal().url' >build.gradle
		JAVA_TOOL_OPTIONS=-XX:-UsePerfData gradle --offline --quiet --no-daemon help`), "/spaces/work/home/.m2/repository")
}

func TestDockerDoesNotPickTheHostsCredentialStore(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "docker")
	w := e2e.NewWorld(t)
	for _, store := range []string{"secretservice", "pass", "osxkeychain"} {
		withStub(w, "docker-credential-"+store, `echo asked >>calls; echo '{}'`)
	}
	w.OK("create", "work")
	const logout = `: >calls; docker -H "unix://$PWD/none" logout registry.invalid >/dev/null 2>&1; cat calls`
	e2e.WantMentions(t, w.Sh(logout), "asked")
	if said := w.In("work", logout); said != "" {
		t.Errorf("the host's store was %s", said)
	}
}
