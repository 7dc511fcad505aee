package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"example.com/quarters/core/copies/archive"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

type settingJSON struct {
	Key     string `json:"key"`
	Value   string `json:"value"`
	Applied bool   `json:"applied"`
}

func newImportCmd(a *app) *cobra.Command {
	var opts archive.ImportOptions
	c := &cobra.Command{
		Use: "import FILE [NAME]", Short: "Make a space from an export", Args: takes(1, 2),
		Long: `Make a space from an exported file, or with - from a pipe. The whole archive is
checked first. Its start-up files run when you enter the space, so import only
what you trust. Settings that share this host's paths or variables are held back.`,
		Example: "  quarters import work.tar.zst\n  quarters import work.age client-b --identity key.txt",
		RunE: a.onStore(func(store space.Store, args []string) error {
			if len(args) > 1 {
				opts.Name = args[1]
				if err := store.CheckFree(opts.Name); err != nil {
					return err
				}
			}
			return runImport(a, store, args[0], opts)
		}),
	}
	c.Flags().StringArrayVar(&opts.Identities, "identity", nil, "decrypt with the age private key in `FILE`")
	c.Flags().BoolVar(&opts.TrustSettings, "trust-settings", false, "also apply the archive's settings that grant access, such as share, inherit and lend")
	return c
}

func runImport(a *app, store space.Store, path string, opts archive.ImportOptions) error {
	file, err := openArchive(path)
	if err != nil {
		return err
	}
	defer file.Close()
	in, err := archive.Open(file)
	if err == nil && in.Lock == archive.Passphrase {
		opts.Passphrase, _, err = askPassphrase("Passphrase of the archive:")
	}
	if err != nil {
		return err
	}
	var sp space.Space
	var came archive.Arrival
	err = a.working("Importing", func(ctx context.Context, told work.Progress) (err error) {
		sp, came, err = archive.Import(ctx, store, in, opts, told)
		return err
	})
	if err != nil && fault.Of(err).Kind == fault.AlreadyExists {
		return fault.Of(err).WithHint("import it under another name: quarters import %s NAME", human.ShellWord(path))
	}
	if err != nil {
		return err
	}
	result := struct {
		copiedSpaceJSON
		Credentials  bool          `json:"credentials"`
		StartupFiles []string      `json:"startup_files"`
		Settings     []settingJSON `json:"settings"`
	}{
		copiedSpaceJSON{spaceToJSON(sp), reportToJSON(came.Report, false)}, came.Credentials, each(came.Startup, spelledPath),
		each(came.Settings, func(s archive.Setting) settingJSON { return settingJSON(s) }),
	}
	return a.emit(result, func(out *printer) { printArrival(out, sp, came) })
}

func openArchive(path string) (*os.File, error) {
	if path == standardStream {
		if isTerminal(os.Stdin) {
			return nil, fault.New(fault.InvalidInput, "standard input is a terminal, not an archive").WithHint("name a file, or add a pipe")
		}
		return os.Stdin, nil
	}
	if disk.IsDir(path) {
		return nil, fault.New(fault.InvalidInput, "%s is a directory, not an archive", path).WithHint("name the file that quarters export wrote")
	}
	file, err := os.Open(path)
	if disk.Missing(err) {
		return nil, fault.New(fault.NotFound, "there is no file %s", path).WithHint("name the file that quarters export wrote")
	}
	return file, err
}

func printArrival(out *printer, sp space.Space, came archive.Arrival) {
	printCopy(out, came.Report, false, "Imported "+out.paint(bold, sp.Name))
	out.line("Its shell is %s.", out.path(sp.DefaultShell))
	if len(came.Startup) > 0 {
		out.line("These start-up files came with it, and will run:")
		out.columns("  ", each(came.Startup, func(path string) []string { return []string{human.Visible(path)} }))
	}
	if len(came.Settings) == 0 {
		return
	}
	held := false
	out.line("These settings came with it:")
	out.columns("  ", each(came.Settings, func(s archive.Setting) []string {
		state := "applied"
		if !s.Applied {
			state, held = out.paint(yellow, "held back"), true
		}
		return []string{human.Visible(s.Key + " = " + s.Value), state}
	}))
	if held {
		out.line("What was held back could hand the space this host's paths or variables. It is in %s.", out.path(sp.Root+"/"+archive.HeldSettingsName))
		out.hint("Add what you want of it with: quarters edit %s", sp.Name)
	}
}
