package doctor

import (
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/client"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
)

// Repositories says as whom each repository in a clean space's directories would commit and push, and finds those that cannot.
func Repositories(store space.Store, listed space.Listed) (repositories []client.Repository, found []Finding) {
	if listed.Damage != nil || listed.Kind != space.Clean {
		return nil, nil
	}
	rules, err := settings.Load(listed.SettingsPath())
	repositories, complete := client.Inspect(store, listed.Space, err != nil || rules.Confine || rules.HomeView)
	for _, r := range repositories {
		for _, trouble := range r.Troubles {
			found = append(found, Finding{"repositories", Warning, r.Path + " " + trouble.Reason, trouble.Hint})
		}
	}
	if !complete {
		found = append(found, Finding{"repositories", Note, "its directories are too large to find all their repositories", ""})
	}
	return repositories, append(found, outrankingVariables(store, listed.Name)...)
}

// outrankingVariables finds those of the host that no git config can overrule.
func outrankingVariables(store space.Store, name string) (found []Finding) {
	if bindings, _ := binding.Load(store); len(bindings.Of(name)) == 0 {
		return nil
	}
	for _, variable := range []string{"GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL", "GIT_SSH_COMMAND"} {
		if store.Host.Env[variable] != "" {
			found = append(found, Finding{
				"repositories", Warning, "the host sets " + variable + ", which its git prefers to the space's identity", "put it in your git config instead",
			})
		}
	}
	return found
}
