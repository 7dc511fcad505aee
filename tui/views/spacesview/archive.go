package spacesview

import (
	"context"
	"errors"
	"os"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/copies/archive"
	"example.com/quarters/core/copies/filter"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/core/status"
	"example.com/quarters/platform/work"
	"example.com/quarters/tui/dialog"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

func required(problem string) func(string) error {
	return func(text string) error {
		if text == "" {
			return errors.New(problem)
		}
		return nil
	}
}

// optional lets an input stay empty.
func optional(check func(string) error) func(string) error {
	return func(text string) error {
		if text == "" {
			return nil
		}
		return check(text)
	}
}

func (m *Model) export(s status.Space) tea.Cmd {
	plain, encrypted := s.Name+".tar.zst", s.Name+".age"
	file, secrets := m.pathInput("File", "A new file, from the working directory or from ~.", nil), secretsInput()
	exclude := excludeInput()
	file.Placeholder = plain + ", or " + encrypted + " with secrets"
	secrets.Choices[1].About += " The file is then encrypted."
	passphrase := dialog.Text("Passphrase", "", required("a file with secrets needs a passphrase"))
	passphrase.About = "Without it, nothing opens the file."
	again := dialog.Text("Again", "", func(text string) error {
		if text != passphrase.Value() {
			return errors.New("the two passphrases differ")
		}
		return nil
	})
	for _, in := range []*dialog.Input{passphrase, again} {
		in.Secret, in.Hidden = true, func() bool { return secrets.Chosen() != keep }
	}
	submit := func(done func()) tea.Cmd {
		var copied filter.Report
		path, opts := plain, archive.ExportOptions{Options: copyOptions(secrets, exclude)}
		if opts.Credentials {
			path, opts.Passphrase = encrypted, passphrase.Value()
		}
		if file.Value() != "" {
			path = m.typedPath(file)
		}
		return m.desk.Start(session.Job{
			Label: "Exporting " + s.Name, Failed: "Not exported",
			Long: func(ctx context.Context, report work.Progress) (err error) {
				copied, err = archive.ExportFile(ctx, m.desk.Store, s.Name, path, opts, report)
				return err
			},
			Done: keys.Just(func() {
				done()
				m.desk.Done("Exported %s to %s: %s.", s.Name, m.desk.Path(path), extent(copied.Entries, copied.Bytes))
				m.tell("Exported "+s.Name, differences(copied))
			}),
		})
	}
	m.desk.Fill(&dialog.Form{Title: "Export " + s.Name, Inputs: []*dialog.Input{file, secrets, passphrase, again, exclude}, Verb: "export", Submit: submit})
	return nil
}

var errLocked = errors.New("the archive needs a key")

func (m *Model) importSpace() tea.Cmd {
	lock := archive.Plain // of the file that was tried last
	file := m.pathInput("File", "Its start-up files will run when you enter, so import only what you trust.", required("name the file that an export wrote"))
	name := m.nameInput("", "")
	name.Placeholder, name.Check = "as in the archive", optional(name.Check)
	passphrase := &dialog.Input{Label: "Passphrase", About: "The archive is encrypted.", Hidden: func() bool { return lock != archive.Passphrase }}
	passphrase.Secret = true
	identity := m.pathInput("Identity", "The archive is encrypted. Name the file of your age private key.", nil)
	identity.Hidden = func() bool { return lock != archive.Identity }
	form := &dialog.Form{Title: "Import a space", Inputs: []*dialog.Input{file, name, passphrase, identity}, Verb: "import"}
	form.Submit = func(done func()) tea.Cmd {
		var sp space.Space
		var came archive.Arrival
		path, found, opts := m.typedPath(file), lock, archive.ImportOptions{Name: name.Value()}
		if lock == archive.Passphrase {
			opts.Passphrase = passphrase.Value()
		} else if lock == archive.Identity && identity.Value() != "" {
			opts.Identities = []string{m.typedPath(identity)}
		}
		return m.desk.Start(session.Job{
			Label: "Importing", Failed: "Not imported",
			Long: func(ctx context.Context, report work.Progress) error {
				return withArchive(path, func(in *archive.Input) (err error) {
					found = in.Lock
					if found != lock && found != archive.Plain {
						return errLocked
					}
					sp, came, err = archive.Import(ctx, m.desk.Store, in, opts, report)
					return err
				})
			},
			Done: keys.Just(func() {
				m.made(done, sp.Name, "Imported %s: %s.", sp.Name, extent(came.Entries, came.Bytes))
				m.tell("Imported "+sp.Name, m.arrival(sp, came))
			}),
			Rescue: func(err error) bool {
				if errors.Is(err, errLocked) {
					lock = found
					form.FocusLast()
				}
				return errors.Is(err, errLocked)
			},
		})
	}
	m.desk.Fill(form)
	return nil
}

// withArchive takes only a regular file: a read of a pipe could not be cancelled.
func withArchive(path string, use func(*archive.Input) error) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return fault.New(fault.NotFound, "there is no file %s", path).WithHint("name the file that an export wrote")
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	in, err := archive.Open(file)
	if err != nil {
		return err
	}
	return use(in)
}

func (m *Model) arrival(sp space.Space, came archive.Arrival) (text widget.Text) {
	text.Field("Shell", m.desk.Path(sp.DefaultShell))
	if len(came.Startup) > 0 {
		text.Heading("Start-up files that will run")
		text.Item("  ", theme.Plain, strings.Join(came.Startup, "  "))
	}
	if len(came.Settings) > 0 {
		text.Heading("Settings")
	}
	for _, setting := range came.Settings {
		state := ""
		if !setting.Applied {
			state = "  (held back, in " + archive.HeldSettingsName + ")"
		}
		text.Item("  ", theme.Plain, setting.Key+" = "+setting.Value+state)
	}
	if more := differences(came.Report); len(more) > 0 {
		text.Gap()
		text = append(text, more...)
	}
	return text
}
