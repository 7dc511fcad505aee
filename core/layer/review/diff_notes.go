package review

import (
	"bytes"
	"fmt"
	"io/fs"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/text/human"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
)

func (r *Review) treeNotes(c change.Row) []string {
	notes := []string{fmt.Sprintf("%s, %s", human.Count(c.Entries, "file"), human.Size(c.Bytes))}
	if c.Type != change.Dir && c.Entries == 0 {
		notes = []string{"a database and its log, which go together"}
	}
	if r.items[c.Members[0]].Spares {
		notes = append(notes, "the directory stays, for what the run could not see in it")
	}
	if c.Conflict {
		notes = append(notes, "conflict: you have changed something here since the layer took it")
	}
	return notes
}

func (r *Review) notes(it item, ours, theirs []byte, isText bool) (notes []string) {
	note := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	if it.Conflict && !it.blocked {
		note("conflict: you have changed it since the layer took it")
	}
	if it.Target() != r.home.RealHome+"/"+it.name {
		note("through your link, to %s", human.Tilde(it.Target(), r.home.RealHome))
	}
	if cache := r.found.LeadsTo[it.Rel]; cache != "" {
		note("what waits in ~/%s is applied with it", cache)
	}
	if from := it.backupOf; from != nil {
		note("a copy of ~/%s: it is applied with the secrets, at mode %s", from.name, octal(from.node.Mode))
	}
	was, is := r.inWords(it.Real, it.Theirs, isText), r.inWords(it.Stored, it.Ours, isText)
	differsUnseen := !isText && (ours == nil || !bytes.Equal(ours, theirs)) // no hunk will show it
	switch {
	case it.Real == nil:
		note("new %s", is)
	case it.Stored == nil:
		note("deleted %s", was)
	case typeOf(it.Stored) != typeOf(it.Real) || typeOf(it.Stored) == change.Symlink || differsUnseen:
		note("was %s; now %s", was, is)
	case ledger.Permissions(it.Stored.Mode()) != ledger.Permissions(it.Real.Mode()):
		note("mode %s → %s", octal(it.Real.Mode()), octal(it.Stored.Mode()))
	}
	if it.StoredFile() && it.Stored.Mode()&(fs.ModeSetuid|fs.ModeSetgid) != 0 {
		note("its set-id bits are dropped")
	}
	if !isText && r.layer.Ledger.Views().AreNamedIn(ours) {
		note("holds the layer's own path, which cannot be rewritten in a binary file")
	}
	if attrs, _ := disk.ReadAttributes(r.layer.Ledger.Path(it.Rel)); it.Stored != nil && attrs["system.posix_acl_access"] != nil {
		note("has an access control list")
	}
	return notes
}

func (r *Review) inWords(info fs.FileInfo, read func() ([]byte, error), isText bool) string {
	switch {
	case info == nil:
		return ""
	case info.IsDir():
		return "directory, mode " + octal(info.Mode())
	case typeOf(info) == change.Symlink:
		target, _ := read()
		return "link to " + r.layer.Ledger.Masker().Display(string(target))
	case isText:
		return "file, mode " + octal(info.Mode())
	case info.Size() > linediff.MaxBytes:
		return fmt.Sprintf("large file, %s, mode %s", human.Size(info.Size()), octal(info.Mode()))
	}
	return fmt.Sprintf("binary file, %s, mode %s", human.Size(info.Size()), octal(info.Mode()))
}

func octal(mode fs.FileMode) string {
	if mode&fs.ModeSticky != 0 {
		return fmt.Sprintf("1%03o", mode.Perm())
	}
	return fmt.Sprintf("%04o", mode.Perm())
}
