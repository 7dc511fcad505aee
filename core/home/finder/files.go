package finder

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/secret/detect"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
)

const (
	// A larger file is searched in parts, and is hidden if it holds a secret.
	largestMasked = linediff.MaxBytes
	// A larger file is not searched. Among the settings it is hidden; elsewhere it is data.
	largestSearched = 256 << 20
)

// reads reports whether the zone's search reads a file of that name.
func (z zone) reads(name string) bool {
	ending := endingOf(name)
	switch {
	case z == gitDir:
		return name == "config" || name == "config.worktree" || name == "hgrc"
	case isLocalSecrets(name):
		return true
	case z == samples || among(assets.OtherEndings, ending) || among(assets.PublishedNames, name):
		return false
	case z >= caches:
		return detect.NamesSecrets(name) && !among(assets.ScriptEndings, ending)
	case among(assets.ScriptEndings, ending):
		// An editor's settings are a program. Other programs are settings only if they are called so.
		return z == settings && (among(" lua vim el nu ", ending) || strings.Contains(name, "conf") || strings.Contains(name, "rc.") || detect.NamesSecrets(name))
	case z == settings:
		return true
	case z == source && (isTemplate(name) || ending == "" && unicode.IsUpper(rune(name[0]))): // such as a Makefile
		return false
	case among(assets.NoteEndings, ending):
		return z == documents || ending == "txt" && detect.NamesSecrets(name)
	}
	return ending == "" || among(assets.DataEndings, ending) || z == documents && detect.NamesSecrets(name)
}

// proof says how much a value must look like a secret in a file of that name.
func (z zone) proof(name string) detect.Proof {
	ending := endingOf(name)
	switch {
	case isLocalSecrets(name):
	case z == source && !hasPart(name, " secret secrets credentials creds private local "),
		among(assets.ScriptEndings, ending) && !detect.NamesSettings(name),
		ending == "md", isTemplate(name):
		return detect.Evident
	}
	return detect.Plausible
}

// isLocalSecrets knows the files in which a project keeps what must not be committed.
func isLocalSecrets(name string) bool {
	lower := strings.ToLower(name)
	named := strings.HasPrefix(lower, ".env") || among(" env tfvars tfstate ", endingOf(lower)) || strings.HasSuffix(lower, ".tfvars.json") ||
		among(" .npmrc .pypirc .netrc .pgpass .git-credentials .dev.vars ", lower)
	return named && !isTemplate(lower) && !among(assets.OtherEndings, endingOf(lower))
}

func isTemplate(name string) bool {
	return hasPart(name, " example examples sample samples template tmpl dist schema ")
}

func hasPart(name, list string) bool {
	for part := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
		if among(list, part) {
			return true
		}
	}
	return false
}

// endingOf returns what follows a name's last dot, in lower case. A backup has its original's, and a dotfile's own dot is none.
func endingOf(name string) string {
	name = strings.TrimSuffix(name, "~")
	dot := strings.LastIndexByte(name, '.')
	if dot <= 0 {
		return ""
	}
	if ending := strings.ToLower(name[dot+1:]); !among(assets.BackupEndings, ending) {
		return ending
	}
	return endingOf(name[:dot])
}

// read searches one file.
func (w *walker) read(n *node, at spot, status disk.Status) (detect.Verdict, error) {
	in, base := n.zone, filepath.Base(at.name)
	if status.Mode.Type() != disk.Regular || status.Size == 0 {
		return detect.Verdict{}, nil
	}
	f, err := w.home.Open(at.path)
	if errors.Is(err, fs.ErrPermission) && w.couldOpen(status) {
		return detect.Verdict{Reason: detect.Unsearched}, nil
	} else if err != nil {
		return detect.Verdict{}, err
	}
	defer f.Close()
	const headBytes = 4 << 10
	buf := tree.Borrow()
	defer buf.Return()
	data, err := readPart(f, buf[:], 0, min(status.Size, headBytes))
	switch {
	case detect.IsBinary(data) && status.Size > headBytes && n.stamp != 0 && at.name == at.path && !detect.NamesSecrets(base):
		n.kind = binaryFile
	case err != nil || detect.IsBinary(data) || status.Size <= headBytes:
	case status.Size > largestSearched && (in == settings || detect.NamesSecrets(base)):
		return detect.Verdict{Reason: detect.Unsearched}, nil
	case status.Size > largestSearched:
		return detect.Verdict{}, nil
	case status.Size > largestMasked:
		return w.readInParts(f, at.name, status.Size, in.proof(base))
	default:
		data, err = readPart(f, buf[:], 0, status.Size)
	}
	return detect.Search(at.name, data, in.proof(base)), err
}

func (w *walker) readInParts(f disk.File, name string, size int64, proof detect.Proof) (verdict detect.Verdict, err error) {
	const step, overlap = 1 << 20, 32 << 10
	var part []byte
	for offset := int64(0); offset < size && err == nil && verdict.Reason == detect.Nothing; offset += step {
		if part, err = readPart(f, part, offset, min(step+overlap, size-offset)); err == nil {
			verdict.Reason, err = detect.Search(name, part, proof).Reason, w.ctx.Err()
		}
	}
	return verdict, err
}

// readPart takes what is left of a file that has just shrunk. Its stamp has changed, so the next search reads it again.
// It reads into buf if that is large enough.
func readPart(f disk.File, buf []byte, offset, length int64) ([]byte, error) {
	data := slices.Grow(buf[:0], int(length))[:length]
	n, err := f.ReadAt(data, offset)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return data[:n], err
}
