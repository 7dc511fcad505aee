package client

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/home/identity"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/core/space/dotfiles"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
	"example.com/quarters/platform/work"
)

// study is one look at what the host uses in a directory.
type study struct {
	*Plan
	env      hostenv.Env
	home     string
	bindings binding.Table
	ssh      *resolver
	personal personal
	// places are the settings for a new repository in the directory, and then those of each that is there.
	places      []listing
	knownRoutes []route
}

// Study plans a clean space for a directory, with what the host uses there today. What the setup names already wins. It changes nothing.
func Study(store space.Store, typed string, setup lifecycle.Setup) (*Plan, error) {
	dir, err := binding.Resolve(store, typed)
	if err != nil {
		return nil, err
	}
	h := store.Host
	s := &study{Plan: &Plan{Setup: setup, store: store, dir: dir, files: map[string]string{}}, env: h.Env, home: h.Home(), ssh: &resolver{env: h.Env}}
	if s.bindings, err = binding.Load(store); err != nil {
		return nil, err
	}
	if err := s.bindings.CheckFree(dir, ""); err != nil {
		return nil, err
	}
	if _, err := proc.Look("git", h.Env["PATH"]); err != nil {
		return nil, fault.New(fault.Unsupported, "what the host uses in %s cannot be found without git", dir).
			WithHint("install git, or leave out --for and run: quarters bind NAME DIR")
	}
	spelled, _ := filepath.Abs(typed)
	if err := s.readPlaces(spelled); err != nil {
		return nil, err
	}
	if err := s.findPersonal(); err != nil {
		return nil, err
	}
	chosen := s.choosePlace()
	s.takeAuthor(chosen.identity(s.home).Author())
	if err := cmp.Or(s.takeSigning(chosen.identity(s.home)), s.takeServers()); err != nil {
		return nil, err
	}
	s.takeRewrites()
	s.noteWhatStays(chosen)
	s.Setup.Dotfiles = append(slices.Clone(setup.Dotfiles), dotfiles.Found(h, assets.ShellAndGitDotfiles)...)
	s.Setup.Bring = s.copyTo
	return s.Plan, nil
}

func (s *study) readPlaces(spelled string) error {
	ofOtherSpace := func(path string) bool {
		b, bound := s.bindings.CleanAt(path)
		return bound && b.Path() == path
	}
	repositories, complete := findRepositories(s.dir, ofOtherSpace)
	if !complete {
		s.leave(Repositories, "those deep in the directory, which is too large to search")
	}
	forNew, err := askGitForNew(s.env, spelled)
	if err != nil {
		return err
	}
	s.places = []listing{forNew.without(s.isDerived)}
	type answer struct {
		all listing
		err error
	}
	for _, got := range work.Map(repositories, func(name string) (a answer) {
		a.all, a.err = askGit(s.env, filepath.Join(spelled, name))
		return a
	}) {
		if got.err != nil {
			s.leave(Repositories, "one that git could not read: %v", got.err)
			continue
		}
		s.places = append(s.places, got.all.without(s.isDerived))
	}
	return nil
}

// isDerived tells the identity of a space whose directory lies around this one. That is another client's.
func (s *study) isDerived(e entry) bool { return isFromStore(s.store, e) }

func isFromStore(store space.Store, e entry) bool {
	if filepath.Base(filepath.Dir(e.file)) != filepath.Base(binding.Dir(store)) {
		return false
	}
	resolved, _ := disk.Resolve(e.file)
	return disk.Within(resolved, store.Root)
}

// choosePlace prefers the settings of the directory as a whole. Failing an author there, it takes the commonest one among the repositories.
func (s *study) choosePlace() listing {
	chosen, most := s.places[0], 0
	uses := map[string]int{}
	for i, place := range s.places {
		author := place.identity(s.home).Author()
		if author.Email == "" || s.personal.isAuthor(author) {
			continue
		}
		if i == 0 {
			return place
		}
		uses[author.Email]++
		if uses[author.Email] > most {
			chosen, most = place, uses[author.Email]
		}
	}
	return chosen
}

// takeAuthor goes by the address. People use one name everywhere.
func (s *study) takeAuthor(there identity.Author) {
	wanted := &s.Setup.Identity.Author
	switch {
	case wanted.Email != "" || there.Email == "":
	case s.personal.isAuthor(there):
		s.leave(Author, "%s, which is your personal one", there)
	default:
		wanted.Email = there.Email
		s.take(Author, "%s", identity.Author{Name: cmp.Or(wanted.Name, there.Name), Email: there.Email})
	}
	if wanted.Email != "" {
		wanted.Name = cmp.Or(wanted.Name, there.Name)
	}
}

// takeRewrites copies the rules by which the remotes' addresses are reached, and those that hold only in the directory.
func (s *study) takeRewrites() {
	for _, place := range s.places {
		for _, e := range place {
			if e.Section != "url" || e.local || slices.Contains(s.gitSettings, e.Setting) {
				continue
			}
			applies := slices.ContainsFunc(place, func(other entry) bool {
				return other.local && strings.HasSuffix(other.Key, "url") && strings.HasPrefix(other.Value, e.Value)
			})
			// A login in the address may well be the user's own token.
			_, login, _ := hostgit.ParseAddress(e.Subsection)
			if login == "" && (applies || !s.personal.settings.has(e)) {
				s.gitSettings = append(s.gitSettings, e.Setting)
				s.take(Rewrite, "%s for %s", e.Subsection, e.Value)
			}
		}
	}
}

func (l listing) has(e entry) bool {
	return slices.ContainsFunc(l, func(other entry) bool { return other.Setting == e.Setting })
}

// noteWhatStays names what the space will lack, without the values, which may be tokens.
func (s *study) noteWhatStays(chosen listing) {
	var names, servers []string
	for _, e := range chosen {
		translated := identity.IsAuthorOrSigning(e.Setting) || e.Section == "url" || (e.Name() == "core.sshcommand" && isPlainSSH(e.Value))
		if !e.local && !e.Includes() && !translated && !s.personal.settings.has(e) {
			names = append(names, e.Section+"."+e.Key)
		}
	}
	for _, place := range s.places {
		for _, remote := range place.hostConfig().Remotes() {
			if remote.Address.Scheme != hostgit.SSH && remote.Login == "" {
				servers = append(servers, remote.Address.Host)
			}
		}
	}
	if len(names) > 0 {
		s.leave(Settings, "%s, which hold only there; set them again in the space", human.List(distinct(names), 10))
	}
	if len(servers) > 0 {
		s.leave(Login, "any for %s; log in once in the space", human.List(distinct(servers), 10))
	}
}

func distinct(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }
