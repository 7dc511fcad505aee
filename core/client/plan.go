package client

import (
	"fmt"
	"slices"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/launch/shellhook"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/core/text/human"
)

// Kind is a part of an identity.
type Kind string

// The kinds.
const (
	Author       Kind = "author"
	Signing      Kind = "signing"
	Key          Kind = "key"
	Server       Kind = "ssh settings"
	KnownHost    Kind = "known host"
	Rewrite      Kind = "address"
	Login        Kind = "login"
	Settings     Kind = "git settings"
	Repositories Kind = "repositories"
)

// Item is one thing that a space took from the host, or did not.
type Item struct {
	Kind   Kind   `json:"kind"`
	Detail string `json:"detail"`
}

// Plan is what a new space is to get for a directory. Create the space with its Setup, and then call Bind.
type Plan struct {
	Setup lifecycle.Setup

	store      space.Store
	dir        string
	took, left []Item
	keyless    []string // the servers that no key is taken for

	gitSettings []gitconfig.Setting
	servers     []*hostBlock
	anyServer   hostBlock
	knownHosts  []string
	signers     string
	files       map[string]string // the host's paths, by name in the space
	gnupg       gnupgKey
}

func (p *Plan) take(kind Kind, format string, args ...any) {
	p.took = withItem(p.took, Item{kind, fmt.Sprintf(format, args...)})
}

func (p *Plan) leave(kind Kind, format string, args ...any) {
	p.left = withItem(p.left, Item{kind, fmt.Sprintf(format, args...)})
}

func withItem(items []Item, item Item) []Item {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}

// Report is what became of a plan.
type Report struct {
	Binding    binding.Binding
	Bindings   binding.Table
	HostLine   binding.Line
	Took, Left []Item
	// Steps are what the user has yet to do before git works in the directory.
	Steps []Step
	// HookFile is the start-up file that lacks HookLine. Both are empty if the user's shell has the hook.
	HookFile, HookLine string
}

// Step is a command for the user to run, and why.
type Step struct {
	Reason  string `json:"reason"`
	Command string `json:"command"`
}

// Bind ties the directory to the space that was made from the plan.
func (p *Plan) Bind(name string) (r Report, err error) {
	if r.Binding, r.Bindings, err = binding.Bind(p.store, name, p.dir, false); err != nil {
		return r, fault.New(fault.Of(err).Kind, "space %q was created, but not bound: %w", name, err).
			WithHint("finish with: quarters bind %s %s", name, human.ShellWord(p.dir))
	}
	r.HostLine, r.Took, r.Left = r.Bindings.HostLine(), p.took, p.left
	r.HookFile, r.HookLine = shellhook.Missing(p.store.Host)
	inSpace := "quarters exec " + name + " "
	author := p.Setup.Identity.Author
	if author.Name == "" {
		r.Steps = append(r.Steps, Step{"It has no name to commit with.", inSpace + "git config --global user.name NAME"})
	}
	if author.Email == "" {
		r.Steps = append(r.Steps, Step{"It has no address to commit with.", inSpace + "git config --global user.email ADDRESS"})
	}
	if len(p.keyless) > 0 {
		r.Steps = append(r.Steps, Step{"It has no key for " + human.List(distinct(p.keyless), 5) + ".", inSpace + "ssh-keygen -t ed25519"})
	}
	return r, nil
}
