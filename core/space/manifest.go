package space

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/platform/disk"
)

const (
	schemaVersion  = 1
	authorityModel = "host-account-state-profile"
	manifestName   = "/.quarters.json"
	// A rename writes its manifest here first, so that a kill on either side of the move leaves a whole space.
	nextManifestName = manifestName + ".next"
	maxManifestBytes = 1 << 20
)

// Manifest is what a space records about itself.
type Manifest struct {
	SchemaVersion  int    `json:"schema_version"`
	Name           string `json:"name"`
	CreatedUnixMS  int64  `json:"created_unix_ms"`
	DefaultShell   string `json:"default_shell"`
	AuthorityModel string `json:"authority_model"`
	Kind           Kind   `json:"kind,omitempty"`
	// On names the clean space whose home a layered one shows. It is empty for the user's own home.
	On string `json:"on,omitempty"`
	// Project is the real path of the project that a layered space was made for, if it was made for one.
	Project statefile.Name `json:"project,omitempty"`
	// Fork says that the space has a copy of that project, in which its runs work.
	Fork bool `json:"fork,omitempty"`
}

// NewManifest describes a space created now.
func NewManifest(name string, kind Kind, shell string) Manifest {
	return Manifest{
		SchemaVersion: schemaVersion, Name: name, CreatedUnixMS: time.Now().UnixMilli(),
		DefaultShell: shell, AuthorityModel: authorityModel, Kind: kind,
	}
}

// Created is when the space was made.
func (m Manifest) Created() time.Time { return time.UnixMilli(m.CreatedUnixMS) }

func (m Manifest) write(path string) error {
	if m.Kind == Clean {
		m.Kind = ""
	}
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return disk.WriteSynced(path, append(data, '\n'))
}

func readManifest(below disk.Dir, path string) (Manifest, error) {
	data, err := below.Read(path, maxManifestBytes)
	if errors.Is(err, disk.ErrTooLarge) {
		return Manifest{}, fault.New(fault.ResourceLimit, "%s is larger than 1 MiB", below.Path(path)).
			WithHint("restore that file from a backup, or remove the space")
	}
	if err != nil {
		return Manifest{}, err
	}
	return parseManifest(data)
}

func parseManifest(data []byte) (Manifest, error) {
	var m Manifest
	// A newer schema may give a field another type, so look at the version before the error.
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &m)
	m.Kind = cmp.Or(m.Kind, Clean)
	switch {
	case m.SchemaVersion > schemaVersion:
		return m, fault.Newer("its manifest", m.SchemaVersion)
	case err != nil:
		return m, fmt.Errorf("its manifest is not valid JSON: %w", err)
	case m.SchemaVersion != schemaVersion:
		return m, errors.New("its manifest has no schema version")
	case m.Kind != Clean && m.Kind != Layered:
		return m, fmt.Errorf("its manifest has the unknown kind %q", m.Kind)
	case m.On != "" && (m.Kind != Layered || CheckName(m.On) != nil):
		return m, fmt.Errorf("its manifest says that it stands on %q", m.On)
	case (m.Fork || m.Project != "") && (m.Kind != Layered || !m.Project.IsAbs()):
		return m, fmt.Errorf("its manifest says that its project is %q", m.Project)
	case m.DefaultShell == "":
		return m, errors.New("its manifest names no shell")
	}
	return m, nil
}
