package space

import "path/filepath"

// ForkDir holds all that a fork has beyond a layer.
func (s Space) ForkDir() string { return s.Root + "/fork" }

// Copy is a fork's copy of its project. It has the project's name, since some tools name things after their directory.
func (s Space) Copy() string { return s.ForkDir() + "/copy/" + filepath.Base(string(s.Project)) }
