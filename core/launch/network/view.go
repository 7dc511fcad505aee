package network

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/platform/disk"
)

// ViewVar names, in a limited run, the file that holds its View.
const ViewVar = "QUARTERS_SPACE_NETWORK"

// View is what a run can know of its own network. It is a copy: changing it changes nothing.
type View struct {
	record.Network
	Ports []Port `json:"ports,omitempty"`
}

func (v View) equal(other View) bool {
	return slices.Equal(v.Rules, other.Rules) && slices.Equal(v.Hosts, other.Hosts) && slices.Equal(v.Ports, other.Ports)
}

// Inside returns the view of the run that has those variables, and reports whether that run is limited at all.
// It needs no store. A refusal shows in it within a tenth of a second, and a port within about one.
func Inside(env hostenv.Env) (view View, limited bool, err error) {
	if env[ViewVar] == "" {
		return view, false, nil
	}
	data, err := disk.Read(env[ViewVar], record.MaxLogBytes)
	if err == nil {
		err = json.Unmarshal(data, &view)
	}
	return view, true, err
}

// WriteView replaces the file. The run can write its directory, so nothing that is there is opened or followed.
func WriteView(path string, view View) error {
	draft := filepath.Join(filepath.Dir(path), "."+filepath.Base(path))
	removeView(draft)
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o400)
	if err != nil {
		return err
	}
	if err := cmp.Or(json.NewEncoder(file).Encode(view), file.Close()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

func removeView(path string) { _ = os.Remove(path) } // what stays goes with the runtime directory
