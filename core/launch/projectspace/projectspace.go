// Package projectspace finds the layered space that quarters run uses for the project around the working directory,
// and makes it on first use. A space is known by its project's path and by what it stands on, so it may be renamed.
package projectspace

import (
	"cmp"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/launch/network"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
)

// Request asks for the space of the project around the working directory.
type Request struct {
	Store  space.Store
	On     string   // as lifecycle.GroundFor takes it
	Shares []string // of the launch, since one may let a directory through that is no project by itself
}

// Fork returns that fork of the project, and reports whether there is one. A space that has the name and is something else is an error.
func (r Request) Fork(name string) (fork space.Space, found bool, err error) {
	fork, err = r.Store.Open(name)
	if fault.Is(err, fault.NotFound) {
		return fork, false, nil
	}
	if err != nil {
		return fork, false, err
	}
	if err := state.CheckProject(fork); err != nil {
		return fork, false, err
	}
	project, err := r.locate(fork.On)
	switch {
	case err != nil:
		return fork, false, err
	case !fork.Fork:
		return fork, false, fault.New(fault.AlreadyExists, "%q is a space, and no fork", fork.Name).WithHint("choose another name")
	case string(fork.Project) != project.Top:
		return fork, false, fault.New(fault.AlreadyExists, "%q is a fork of another project, %s", fork.Name, fork.Project).
			WithHint("choose another name, or cd there first")
	case r.On != "" && r.On != cmp.Or(fork.On, space.HostName):
		return fork, false, fault.New(fault.AlreadyExists, "the fork %q stands on %s", fork.Name, cmp.Or(fork.On, "your own home")).
			WithHint("choose another name, or leave out --on")
	}
	return fork, true, nil
}

// Find returns the project's space, which it makes if there is none.
func (r Request) Find() (space.Space, error) {
	ground, err := lifecycle.GroundFor(r.Store, r.On)
	if err != nil {
		return space.Space{}, err
	}
	project, err := r.locate(ground)
	if err != nil {
		return space.Space{}, err
	}
	var taken []string
	for {
		all, err := r.Store.List()
		if err != nil {
			return space.Space{}, err
		}
		for _, listed := range all {
			if string(listed.Project) == project.Top && listed.On == ground && !listed.Fork {
				return r.Store.Open(listed.Name)
			}
			taken = append(taken, listed.Name)
		}
		if err := r.checkPassesThrough(project); err != nil {
			return space.Space{}, err
		}
		name := freeName(project.Top, ground, taken)
		setup := lifecycle.Setup{On: cmp.Or(ground, space.HostName), Project: project.Top, Suggested: Suggestions()}
		made, _, err := lifecycle.CreateWith(r.Store, name, space.Layered, "", setup)
		// Another command has taken the name meanwhile, perhaps for this very project.
		if !fault.Is(err, fault.AlreadyExists) {
			return made, err
		}
		taken = append(taken, name)
	}
}

// Suggestions are the settings that a space for quarters run starts with.
func Suggestions() []settings.Suggestion {
	fetching := settings.Suggestion{
		Key: "lend", Value: []string{string(settings.LendGitRead)},
		Comment: `Runs can fetch with your credentials, which stay outside. To let them push branches too, put "git".`,
	}
	return append(network.Suggestion(), fetching)
}

func (r Request) locate(ground string) (lifecycle.Project, error) {
	cwd, err := passthrough.WorkingDir()
	if err != nil {
		return lifecycle.Project{}, err
	}
	return lifecycle.ProjectAround(r.Store, ground, cwd)
}

// checkPassesThrough refuses a directory in which a run's work would not reach the real files.
func (r Request) checkPassesThrough(project lifecycle.Project) error {
	home, err := project.Survey()
	if err != nil {
		return err
	}
	shares, _ := passthrough.Shares(r.Shares, home) // the launch says what is wrong with one
	if obstacle := project.Obstacle(home, shares); obstacle != "" {
		return fault.New(fault.InvalidInput, "%s is no project: it %s", project.Name(), obstacle).
			WithHint("cd into a project first; or, for a command that needs none, such as an installer, use: quarters try COMMAND")
	}
	return nil
}
