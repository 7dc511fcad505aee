package main

import (
	"github.com/spf13/cobra"

	"example.com/quarters/core/client"
	"example.com/quarters/core/home/identity"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/dotfiles"
	"example.com/quarters/core/text/human"
)

type createOptions struct {
	layer bool
	fork  bool
	shell string
	from  string
	lifecycle.Setup
	directory *string      // of --for
	plan      *client.Plan // for that directory
}

func newCreateCmd(a *app) *cobra.Command {
	var opts createOptions
	c := &cobra.Command{
		Use: "create NAME", Short: "Make a new space", Args: takes(1, 1),
		Long: `Make a clean space: a new home with its own identities, logins and history.
With --layer, make a layered one: your own home without its credentials, where
every write waits for your review. In a clean space's directory, or with --on, it
shows that space's home instead, and works as that space.

With --fork, make a layered one with a private copy of the project around the
working directory. Its runs work in that copy; see their work with quarters fork.

With --for, also bind a directory, and copy what the host uses there today: the
author and signing, the ssh settings and keys of its repositories' servers, and
your shell's and git's dotfiles. Your personal author and keys stay behind.`,
		Example:           "  quarters create acme --for ~/code/acme\n  quarters create work --git-name 'Your Name' --git-email you@work.example --ssh-key\n  quarters create agent --layer\n  quarters create login --fork",
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              a.onStore(func(store space.Store, args []string) error { return runCreate(a, store, args[0], opts) }),
	}
	c.Flags().BoolVar(&opts.layer, "layer", false, "layer the space over your own home")
	c.Flags().BoolVar(&opts.fork, "fork", false, "layer it, and give it a private copy of this project")
	addOnFlag(a, c, &opts.On)
	c.Flags().Func("for", "bind `DIR`, and copy the identity that the host uses there", func(dir string) error {
		opts.directory = &dir
		return nil
	})
	c.Flags().StringVar(&opts.shell, "shell", "", "the shell that enter starts, at `PATH` (else $SHELL)")
	c.Flags().StringVar(&opts.from, "from", "", "start from a saved `TEMPLATE`")
	c.Flags().StringVar(&opts.Identity.Name, "git-name", "", "the `NAME` on the space's commits")
	c.Flags().StringVar(&opts.Identity.Email, "git-email", "", "the `ADDRESS` on the space's commits")
	c.Flags().BoolVar(&opts.Identity.SSHKey, "ssh-key", false, "make a key with no passphrase, sign commits with it, and print its public half")
	c.Flags().StringArrayVar(&opts.Dotfiles, "dotfiles", nil, "keep a copy of your own `PATH` in the space, without its secrets")
	// These fail only for a flag that is not there.
	_ = c.RegisterFlagCompletionFunc("from", a.completeTemplate)
	_ = c.MarkFlagDirname("for")
	return c
}

func runCreate(a *app, store space.Store, name string, opts createOptions) error {
	if opts.fork {
		return runCreateFork(a, store, name, opts)
	}
	if err := opts.studyDirectory(store, name); err != nil {
		return err
	}
	if opts.from != "" {
		return runCreateFrom(a, store, name, opts)
	}
	kind := space.Clean
	if opts.layer {
		kind = space.Layered
	}
	sp, copied, err := lifecycle.CreateWith(store, name, kind, opts.shell, opts.Setup)
	if err != nil {
		return err
	}
	setup, err := finishSetup(a, sp, opts, copied)
	if err != nil {
		return err
	}
	result := struct {
		spaceJSON
		setupJSON
	}{spaceToJSON(sp), setup}
	return a.emit(result, func(out *printer) {
		out.line("Created %s space %s.", sp.Kind, out.paint(bold, sp.Name))
		if sp.On != "" {
			out.line("%s", standingOn(sp))
		}
		result.print(out, sp)
	})
}

// setupJSON is what a new space was given.
type setupJSON struct {
	Author    identity.Author `json:"author,omitzero"`
	PublicKey string          `json:"public_key,omitempty"`
	Dotfiles  *dotfilesJSON   `json:"dotfiles,omitempty"`
	For       *clientJSON     `json:"for,omitempty"`

	withheld []tree.Note
}

type dotfilesJSON struct {
	Files   int        `json:"files"`
	LeftOut []noteJSON `json:"left_out"`
}

// finishSetup binds the directory of a space that has been made, and says what the space was given.
func finishSetup(a *app, sp space.Space, opts createOptions, copied dotfiles.Report) (s setupJSON, err error) {
	s = setupJSON{Author: opts.Identity.Author, withheld: copied.LeftOut}
	if opts.Identity.SSHKey {
		s.PublicKey = identity.NewPublicKey(sp.Home())
	}
	if copied.Files+len(copied.LeftOut) > 0 {
		s.Dotfiles = &dotfilesJSON{copied.Files, each(copied.LeftOut, noteToJSON)}
	}
	s.For, err = opts.bindDirectory(a, sp.Name)
	return s, err
}

func (s setupJSON) print(out *printer, sp space.Space) {
	if s.Dotfiles != nil {
		out.line("It keeps %s in step with yours.", human.Count(s.Dotfiles.Files, "dotfile"))
		printCopyNotes(out, "These stay behind:", s.withheld)
	}
	if s.Author != (identity.Author{}) {
		out.line("Its commits are by %s.", human.Visible(s.Author.String()))
	}
	if s.PublicKey != "" {
		out.line("Add its key to your account, for logging in and for signing:\n%s", human.Visible(s.PublicKey))
	}
	if s.For != nil {
		s.For.print(out)
		return
	}
	out.hint("Enter it with: quarters enter %s", sp.Name)
}
