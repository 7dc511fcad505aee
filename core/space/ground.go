package space

import (
	"cmp"
	"path/filepath"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/platform/disk"
)

// Ground opens the clean space that a layer is to stand on.
func (s Store) Ground(name string) (Space, error) {
	ground, err := s.Open(name)
	if err == nil && ground.Kind != Clean {
		err = fault.New(fault.InvalidInput, "a layer cannot stand on %q, which is layered itself", name).
			WithHint("name a clean space, or %s", HostName)
	}
	return ground, err
}

// Beneath returns the store as a layer sees it. For one that stands on a clean space, the host's home is that space's.
func (s Store) Beneath(layer Space) Store {
	if layer.On == "" {
		return s
	}
	if home := s.At(layer.On).Home(); s.Host.Home() != home {
		s.Host = s.Host.WithHome(home)
	}
	return s
}

// LayersOn lists the layered spaces that stand on a clean one.
func (s Store) LayersOn(name string) (layers []Space, err error) {
	all, err := s.List()
	for _, listed := range all {
		if listed.On == name {
			layers = append(layers, listed.Space)
		}
	}
	return layers, err
}

// FollowGround records the new name of the clean space that a layer stands on. The caller holds the layer's lease alone.
func (s Space) FollowGround(old, renamed Space) error {
	s.On = renamed.Name
	if rest, inHome := disk.Below(string(s.Project), old.Home()); inHome {
		s.Project = statefile.Name(filepath.Join(renamed.Home(), rest))
	}
	if err := cmp.Or(disk.RemoveTree(s.NextManifestPath()), s.write(s.NextManifestPath())); err != nil {
		return err
	}
	return cmp.Or(s.commitManifest(), disk.Sync(s.Root))
}
