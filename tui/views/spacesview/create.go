package spacesview

import (
	"context"
	"path"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/assets"
	"example.com/quarters/core/client"
	"example.com/quarters/core/copies/template"
	"example.com/quarters/core/home/identity"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/dotfiles"
	"example.com/quarters/platform/work"
	"example.com/quarters/tui/dialog"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/task"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

// newSpace is what the form asks for.
type newSpace struct {
	name, shell, template, directory string
	kind                             space.Kind
	setup                            lifecycle.Setup
}

func (m *Model) create() tea.Cmd { return m.createFrom("") }

// createFrom opens the form at once, so that no key is lost, and offers the templates and dotfiles once they have been read.
func (m *Model) createFrom(templateName string) tea.Cmd {
	const empty = "an empty home" // no template has a space in its name
	name := m.nameInput("", "")
	kind := &dialog.Input{Label: "Kind", Choices: []dialog.Choice{
		{Name: string(space.Clean), About: aboutClean}, {Name: string(space.Layered), About: aboutLayered},
	}}
	layered := func() bool { return kind.Chosen() != string(space.Clean) }
	from := &dialog.Input{Label: "From", Choices: []dialog.Choice{{Name: empty, About: "Start from nothing, or from a template."}}}
	from.Hidden = func() bool { return len(from.Choices) == 1 || layered() }
	if templateName != "" {
		from.Choices = slices.Insert(from.Choices, 0, dialog.Choice{Name: templateName, About: "Start from this template."})
	}
	shell := m.pathInput("Shell", "The shell that enter starts. Leave it empty for the usual one.", nil)
	shell.Placeholder = m.desk.Store.Host.Env["SHELL"]
	directory := m.pathInput("For", aboutClientDirectory, nil)
	directory.Placeholder, directory.Hidden = "no directory", layered
	asked := newSetupInputs(layered)
	ground, offerGrounds := m.askForGround(layered)
	form := &dialog.Form{Title: "New space", Verb: "create", Submit: func(done func()) tea.Cmd {
		wanted := newSpace{name: name.Value(), shell: m.typedPath(shell), kind: space.Kind(kind.Chosen()), setup: asked.setup()}
		if !from.Hidden() && from.Chosen() != empty {
			wanted.template = from.Chosen()
		}
		wanted.setup.On = ground.on()
		if !layered() {
			wanted.directory = m.typedPath(directory)
		}
		return m.startCreating(wanted, done)
	}}
	form.Inputs = []*dialog.Input{name, kind, shell, ground.Input, from, asked.name, asked.email, asked.key, directory}
	m.desk.Fill(form)
	host := m.desk.Store.Host
	offerDotfiles := task.Run(func() ([]string, error) { return dotfiles.Found(host, assets.UsualDotfiles), nil }, func(found []string, _ error) tea.Cmd {
		form.Inputs = append(form.Inputs, asked.offer(found)...)
		return nil
	})
	if templateName != "" {
		return tea.Batch(offerGrounds, offerDotfiles)
	}
	return tea.Batch(offerGrounds, offerDotfiles, task.Run(m.listTemplates, func(templates []template.Template, _ error) tea.Cmd {
		for _, t := range templates {
			if t.Damage == nil {
				from.Choices = append(from.Choices, dialog.Choice{Name: t.Name, About: "Saved from " + t.Source + ", " + session.Ago(t.Created()) + "."})
			}
		}
		return nil
	}))
}

// created is what there is to tell of a new space.
type created struct {
	space     space.Space
	publicKey string
	client    *client.Report // nil unless it is for a directory
}

func (n newSpace) create(ctx context.Context, store space.Store, report work.Progress) (made created, err error) {
	var plan *client.Plan
	if n.directory != "" {
		if plan, err = client.Study(store, n.directory, n.setup); err != nil {
			return made, err
		}
		n.setup = plan.Setup
	}
	if n.template != "" {
		made.space, _, err = template.Create(ctx, store, n.template, n.name, n.shell, n.setup, report)
	} else {
		made.space, _, err = lifecycle.CreateWith(store, n.name, n.kind, n.shell, n.setup)
	}
	if err != nil {
		return made, err
	}
	if n.setup.Identity.SSHKey {
		made.publicKey = identity.NewPublicKey(made.space.Home())
	}
	if plan != nil {
		made.client = new(client.Report)
		*made.client, err = plan.Bind(n.name)
	}
	return made, err
}

func (m *Model) startCreating(wanted newSpace, closeForm func()) tea.Cmd {
	var made created
	store := m.desk.Store
	create := func(ctx context.Context, report work.Progress) (err error) {
		made, err = wanted.create(ctx, store, report)
		return err
	}
	job := session.Job{Label: "Creating " + wanted.name, Failed: "Not created", WritesHome: wanted.directory != "", Done: keys.Just(func() {
		m.made(closeForm, wanted.name, "Created %s. enter opens its shell.", wanted.name)
		m.tellOfNew(made)
	})}
	if wanted.template != "" {
		job.Long = create
	} else {
		job.Short = func() error { return create(context.Background(), nil) }
	}
	return m.desk.Start(job)
}

func (m *Model) tellOfNew(made created) {
	var text widget.Text
	title := "The key of " + made.space.Name
	if made.client != nil {
		title, text = "Created "+made.space.Name, m.describeClient(*made.client)
	}
	if made.publicKey == "" {
		m.tell(title, text)
		return
	}
	text.Gap()
	text.Add(theme.Plain, "Add this to your account, for logging in and for signing:")
	text.Gap()
	text.Add(theme.Strong, made.publicKey)
	key := identity.PublicKey{File: path.Base(identity.KeyFile) + ".pub", Text: made.publicKey}
	m.desk.Offer(title, text, keys.Bind("y", "Copy the key", func() tea.Cmd { return m.toClipboard(made.space, key) }).Footer("copy the key"))
}
