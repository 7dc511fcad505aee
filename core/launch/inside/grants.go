package inside

import (
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/text/human"
)

// Grant is something that the run lacks, and the command by which the user can give it.
type Grant struct {
	What    string `json:"what"`
	Command string `json:"command"`
}

// Again is the command that starts the run anew, with one more flag.
func (t Terms) Again(flag string) string { return t.Launch + " " + flag + " " + string(t.Command) }

// Grants lists those that the run is likely to want. Only a host can be allowed while it goes on.
func (r Run) Grants() (grants []Grant) {
	if r.Network != nil {
		host := "HOST"
		if rule, ok := record.FirstRemedy(r.Network.Refused()); ok {
			host = human.ShellWord(string(rule))
		}
		grants = append(grants, Grant{"a host, at once", "quarters allow " + r.Space.Name + " " + host})
	}
	if !settings.LendsPush(r.Lent) {
		grants = append(grants, Grant{"git push", r.Again("--lend git")})
	}
	grants = append(grants,
		Grant{"a command that needs a login", r.Again("--lend 'gh pr'")},
		Grant{"a variable", r.Again("--inherit NAME")},
		Grant{"writing to a directory", r.Again("--share DIR")},
	)
	if !r.Trial {
		grants = append(grants, Grant{"a hidden file, with the key show", "quarters edit " + r.Space.Name})
	}
	return grants
}
