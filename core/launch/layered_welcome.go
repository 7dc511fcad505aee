package launch

import (
	"path"
	"runtime"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/launch/network"
	"example.com/quarters/core/text/human"
)

// welcome is for the first quarters run in a space. It says what is hidden, what is allowed, and how to push.
func (r *layeredLaunch) welcome() {
	if r.Space.Fork {
		r.notices.add("This is the fork %s, with a private copy of the project.", r.Space.Name)
	} else {
		r.notices.add("This project now has the space %s. Edits to the project are real, and can be taken back.", r.Space.Name)
	}
	if r.Space.On != "" {
		r.notices.add("It stands on %s: it has that space's home, author and logins. Writes to that home wait for review.", r.Space.On)
	} else {
		r.notices.add("Writes to your home wait for review.")
	}
	r.tellWhatIsHidden()
	r.tellWhatIsAllowed()
	r.tellHowToPush()
	r.tellOfMissingLogin()
}

// tellOfMissingLogin is mostly for a new client's home, in which no agent has run yet.
func (r *layeredLaunch) tellOfMissingLogin() {
	agent, isAgent := assets.AgentOfCommand(r.Command)
	// On macOS a login may be in the keychain.
	if !isAgent || runtime.GOOS != "linux" || len(r.agents.keys(r.Store.Host.Env)) > 0 {
		return
	}
	for _, place := range agent.Places {
		for _, login := range place.Logins {
			if r.layer.Ledger.Survey().Present(path.Join(place.Path, login)) {
				return
			}
		}
	}
	typed, _ := r.commandLine()
	r.notices.add("No login or API key of %s was found. A login that you make inside is kept: %s %s", agent.Name, typed, human.ShellWord(r.Command[0]))
}

func (r *layeredLaunch) tellWhatIsHidden() {
	const mostNamed = 4
	hidden, masked := r.layer.Ledger.Secrets().Concealed()
	if len(masked) > 0 {
		hidden = slices.Insert(hidden, min(len(hidden), mostNamed-1), "the secrets in "+human.Count(len(masked), "file"))
	}
	if len(hidden) == 0 {
		r.notices.add("Hidden: any keys and logins but the agent's own. None was found.")
		return
	}
	r.notices.add("Hidden: %s. The project's own files are not. See all with: quarters doctor %s", human.List(hidden, mostNamed), r.Space.Name)
}

func (r *layeredLaunch) tellWhatIsAllowed() {
	if r.rules.LimitsNetwork() {
		r.notices.add("Allowed: %s. Add a host with: quarters allow %s HOST", netrule.Meaning(r.rules.Network), r.Space.Name)
	} else if err := network.Check(); err != nil {
		r.notices.add("Allowed: your whole network, since %v.", err)
	} else {
		r.notices.add("Allowed: your whole network. To limit it, set network with: quarters edit %s", r.Space.Name)
	}
}

func (r *layeredLaunch) tellHowToPush() {
	switch terms := r.terms(); {
	case settings.LendsPush(r.rules.Lend):
		r.notices.add("It can push with your credentials, which stay outside.")
	case r.Space.Fork:
		r.notices.add("It cannot push. Get its work with: quarters fork %s; or let it push with: %s", r.Space.Name, terms.Again("--lend git"))
	default:
		r.notices.add("It cannot push. Push from your own shell, or start it with: %s", terms.Again("--lend git"))
	}
}

// howToResume follows the session of an agent, whose own last words are often a command that would run it on the host.
func (r *layeredLaunch) howToResume() string {
	if !r.Guided || r.agents.command == "" {
		return ""
	}
	typed, _ := r.commandLine()
	return "To resume a session in this space, start the agent's command with: " + typed
}
