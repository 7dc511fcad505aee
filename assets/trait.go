package assets

// Trait is one fact about a path and everything below it. A path may have several.
type Trait uint64

// The traits. Layers, copies and doctor each act on those that concern them.
const (
	Hidden   Trait = 1 << iota // credentials: absent from a layer, left out of copies
	Masked                     // may hold secrets among its settings
	Startup                    // read and run whenever a shell or tool starts
	Login                      // an agent's login or transcripts, left out of copies
	History                    // private to a layer, where it starts empty; left out of copies
	Cache                      // private to a layer, left out of copies
	Download                   // a package cache, writable through the links backend
	Runtime                    // only means something to a running process
	Ignored                    // by a space's settings: caught as usual, but never offered for review
	Shown                      // by a space's settings: neither hidden nor masked
	Unwanted                   // by a space's settings: the reason why it is Hidden
	Found                      // by its contents: the reason why it is Hidden or Masked
	Store                      // Quarters' own, and hidden whatever the settings say
	Cloned                     // the links backend copies it, so that writes are caught
	Open                       // the links backend lets programs add entries; not inherited
	Approval                   // the projects whose code a tool may run; left out of copies

	Agent     // a coding agent's state
	AgentTop  // one of an agent's places itself; not inherited
	AgentCode // agent state that is not listed as data, and so may run code
	AgentData // agent state that reaches the host by itself
	Rotated   // data that is a login, which changes while a run lasts
	Keyed     // data only in its harmless keys
	Database  // data that is a SQLite file
	Program   // code among the data
	Scratch   // agent state that stays in a layer, like a cache
	Remade    // agent state that stays in a layer, where the host's version shows on every backend

	firstOwner // and one more for each further agent
)

// NotInherited are the traits that hold for a directory, and not for what is in it.
const NotInherited = Open | AgentTop

// WithAgentCode adds that trait to all of an agent's state but its plain data and its scratch.
func (t Trait) WithAgentCode() Trait {
	if t.Has(Program) {
		t = t.Without(AgentData)
	}
	switch {
	case t.Has(Agent) && t.Has(History):
		return t.Without(AgentData | Database | Program | AgentCode) // the sessions of a fork
	case t.IsPlainAgentData() || t.Has(Scratch|Remade|Runtime):
		return t.Without(AgentCode)
	case t.Has(Agent):
		return t | AgentCode
	}
	return t
}

// Has reports whether t holds that trait. A question about several traits has a method of its own.
func (t Trait) Has(trait Trait) bool { return t&trait != 0 }

// Without takes traits away. Without a directory's, what is left is what its entry has of its own.
func (t Trait) Without(traits Trait) Trait { return t &^ traits }

// IsWithheld reports a credential or a history: what no layered run may read, wherever it is.
func (t Trait) IsWithheld() bool { return t.Has(Hidden | History) }

// IsAbsent reports what a layer starts without.
func (t Trait) IsAbsent() bool { return t.IsWithheld() || t.Has(Runtime) }

// IsPrivate reports what a copy holds only when it is asked to keep credentials.
func (t Trait) IsPrivate() bool { return t.IsWithheld() || t.Has(Login|Approval) }

// HoldsLogins reports a credential, or an agent's login or transcripts.
func (t Trait) HoldsLogins() bool { return t.Has(Hidden | Login) }

// IsCredential reports what is hidden and is the user's, rather than the store.
func (t Trait) IsCredential() bool { return t.Has(Hidden) && !t.Has(Store) }

// IsShownMasked reports a file that a layer shows with placeholders for its secrets.
func (t Trait) IsShownMasked() bool { return t.Has(Masked) && !t.IsAbsent() && !t.Has(Agent) }

// IsDotfile reports what a shell or a tool takes its settings from.
func (t Trait) IsDotfile() bool { return t.Has(Startup | Masked) }

// LoadsFiles reports a start-up file that is read for the other files that it loads.
func (t Trait) LoadsFiles() bool { return t.Has(Startup) && t.Has(Masked) }

// RunsCode reports what runs when a shell, a tool or an agent starts.
func (t Trait) RunsCode() bool { return t.Has(Startup | AgentCode) }

// BarsPassingThrough reports what must not be in a directory that passes through. A project
// keeps its own secrets, and what the settings hide in it is covered there.
func (t Trait) BarsPassingThrough() bool {
	return t.Has(Startup) || (t.Has(Hidden|Masked) && !t.Has(Found|Unwanted))
}

// IsAgentState reports what belongs to an agent that the layer shows.
func (t Trait) IsAgentState() bool { return t.Has(Agent) && !t.Has(Hidden) }

// IsPlainAgentData reports an agent's data that has no keys to sort.
func (t Trait) IsPlainAgentData() bool { return t.Has(AgentData) && !t.Has(Keyed) }

// IsMerged reports an agent's file that goes home by a merge, for which a layer must keep the text that it showed.
func (t Trait) IsMerged() bool { return t.IsAgentState() && t.Has(Keyed|Rotated) }

// IsHiddenAgents reports what is hidden only because a run does not have that agent.
func (t Trait) IsHiddenAgents() bool { return t.Has(Agent) && t.Has(Hidden) && !t.Has(Unwanted|Store) }

// IsCached reports what a tool can fetch or build again.
func (t Trait) IsCached() bool { return t.Has(Cache | Download) }

// IsPackageCache reports downloads that a layer shares with the host.
func (t Trait) IsPackageCache() bool { return t.Has(Download) && !t.Has(Hidden) }

// IsNoise reports what a layer keeps private and never offers for review.
func (t Trait) IsNoise() bool { return t.IsCached() || t.Has(History|Runtime|Scratch) }

// IsUncaught reports a path where a write is never a change to the home's own file.
func (t Trait) IsUncaught() bool {
	isAgentsLogin := t.Has(AgentData) && t.Has(Login|Rotated)
	return t.Has(Hidden|Remade) || t.IsPlainAgentData() || isAgentsLogin || t.IsNoise()
}
