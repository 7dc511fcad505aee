// Package losses says what removing a space would cost, for the question that comes before it.
package losses

import (
	"cmp"
	"context"
	"path"
	"strings"

	"example.com/quarters/core/copies/template"
	"example.com/quarters/core/layer/fork"
	"example.com/quarters/core/layer/project"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/core/text/human"
)

// Report is what goes with a space, and what stays.
type Report struct {
	Summary      string       // what is deleted, as the object of a sentence
	Repositories []Repository // in the home, with work that is nowhere else
	PrivateKeys  []string     // below the home
	OwnFiles     []string     // at the top of the home: files, and directories with a final slash
	NewTokens    []string     // a layer's waiting changes that replace a token of the user's, such as ~/.npmrc
	ForksWork    string       // what a fork has that was neither applied, brought over nor pushed
	Unsearched   bool         // the home was too large to search all of it
	Layers       []string     // that stand on the space, and go with it
	Obstacle     error        // one of those holds work, so the removal will be refused
	Templates    []string     // made from the space, which stay
	Bound        []string     // its directories, which stay
}

// Of looks, and changes nothing.
func Of(store space.Store, found space.Listed) Report {
	bindings, _ := binding.Load(store)
	r := Report{Summary: "all that it holds", Bound: bindings.Of(found.Name)}
	if found.Kind == space.Layered {
		r.addLayer(store, found.Space)
		if found.Fork {
			r.Summary = "its copy of the project, and " + r.Summary
			r.ForksWork = fork.FindUnkept(context.Background(), store, found.Space).InWords()
		}
		return r
	}
	if found.Kind == space.Clean {
		r.Summary = "its home, keys and snapshots"
	}
	held, complete := search(found.Home())
	r.Repositories = WithUnsavedWork(context.Background(), store.Host, found.Home(), held.repositories)
	r.PrivateKeys, r.OwnFiles, r.Unsearched = held.privateKeys, held.ownFiles, !complete
	layers, _ := store.LayersOn(found.Name)
	for _, layer := range layers {
		r.Layers = append(r.Layers, layer.Name)
	}
	r.Obstacle = lifecycle.CheckNothingWaitsOn(store, found.Name, layers)
	templates, _ := template.List(store)
	for _, t := range templates {
		if t.MadeFrom(found.Space) {
			r.Templates = append(r.Templates, t.Name)
		}
	}
	return r
}

// Warnings words the work that would be lost, a sentence each.
func (r Report) Warnings() (sentences []string) {
	if r.Obstacle != nil {
		sentences = append(sentences, "It cannot be removed yet: "+r.Obstacle.Error()+".")
	}
	if r.ForksWork != "" {
		sentences = append(sentences, "It has work that was neither applied, brought over nor pushed: "+r.ForksWork+".")
	}
	for _, repository := range r.Repositories {
		sentences = append(sentences, path.Join("~", repository.Path)+" has "+repository.Work+".")
	}
	if len(r.PrivateKeys) > 0 {
		sentences = append(sentences, "It holds "+human.Count(len(r.PrivateKeys), "private key")+": "+listInHome(r.PrivateKeys)+".")
	}
	if len(r.OwnFiles) > 0 {
		sentences = append(sentences, "It holds files of your own: "+listInHome(r.OwnFiles)+".")
	}
	for _, changed := range r.NewTokens {
		sentences = append(sentences, changed+" "+review.ReplacedWarning+".")
	}
	if r.Unsearched {
		sentences = append(sentences, "The home is too large to search all of it.")
	}
	return sentences
}

func listInHome(names []string) string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = "~/" + name
	}
	return human.List(paths, 10)
}

// Remarks words what stays, a sentence each.
func (r Report) Remarks() (sentences []string) {
	for _, name := range r.Layers {
		sentences = append(sentences, "The layer "+name+" stands on it, and goes too, with its checkpoints.")
	}
	for _, name := range r.Templates {
		sentences = append(sentences, "The template "+name+" was made from it, and stays (remove it with: quarters template rm "+name+").")
	}
	for _, dir := range r.Bound {
		sentences = append(sentences, "Its bound directory "+dir+" stays as it is.")
	}
	return sentences
}

func (r *Report) addLayer(store space.Store, sp space.Space) {
	waiting, err := review.Peek(store, sp)
	if err != nil {
		return
	}
	var losses []string
	if n := len(waiting.Changes); n > 0 {
		waiting.Search(nil) // only the files' contents tell of a new token
		losses = append(losses, human.Count(n, "waiting change"))
	}
	if n := review.Applies(sp); n > 0 {
		losses = append(losses, "the means to undo "+human.Count(n, "apply"))
	}
	if n := project.RunsToTakeBack(sp); n > 0 && !sp.Fork {
		losses = append(losses, "the checkpoints that can take back "+human.Count(n, "run"))
	}
	r.Summary = cmp.Or(strings.Join(losses, " and "), "its settings and caches")
	for _, c := range waiting.Changes {
		if c.ReplacesSecret {
			r.NewTokens = append(r.NewTokens, c.Path)
		}
	}
}
