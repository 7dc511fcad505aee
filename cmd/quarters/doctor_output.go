package main

import (
	"cmp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"example.com/quarters/assets"
	"example.com/quarters/core/client"
	"example.com/quarters/core/doctor"
	"example.com/quarters/core/home/identity"
	"example.com/quarters/core/text/human"
)

type diagnosisJSON struct {
	Platform     []capabilityJSON `json:"platform"`
	Tools        []toolJSON       `json:"tools"`
	Space        string           `json:"space,omitempty"`
	Repositories []repositoryJSON `json:"repositories,omitempty"`
	Findings     []findingJSON    `json:"findings"`
	Authority    string           `json:"authority"`
}

type capabilityJSON struct {
	Name      string `json:"name"`
	Available bool   `json:"available"`
	Reason    string `json:"reason,omitempty"`
	Remedy    string `json:"remedy,omitempty"`
}

type toolJSON struct {
	Tool       string         `json:"tool"`
	Installed  bool           `json:"installed"`
	Tier       assets.Tier    `json:"tier"`
	Mechanism  string         `json:"mechanism"`
	Limitation string         `json:"limitation"`
	Probe      doctor.Verdict `json:"probe,omitempty"`
	Evidence   string         `json:"evidence,omitempty"`
}

type repositoryJSON struct {
	Path       string          `json:"path"`
	Author     identity.Author `json:"author"`
	SigningKey string          `json:"signing_key,omitempty"`
	Pushes     []client.Push   `json:"pushes"`
	OK         bool            `json:"ok"`
}

func repositoryToJSON(r client.Repository) repositoryJSON {
	return repositoryJSON{spelledPath(r.Path), r.Author, r.SigningKey, orEmpty(r.Pushes), len(r.Troubles) == 0}
}

type findingJSON struct {
	Check    string          `json:"check"`
	Severity doctor.Severity `json:"severity"`
	Message  string          `json:"message"`
	Hint     string          `json:"hint"`
}

func (d *diagnosis) toJSON() diagnosisJSON {
	return diagnosisJSON{
		Platform: each(d.platform, func(c doctor.Capability) capabilityJSON { return capabilityJSON(c) }),
		Tools: each(d.tools, func(t doctor.Tool) toolJSON {
			probed := d.probes[t.Name]
			return toolJSON{t.Name, t.Installed, t.Tier, t.Mechanism, t.Limitation, probed.Verdict, probed.Evidence}
		}),
		Space: d.space, Findings: each(d.findings, func(f doctor.Finding) findingJSON { return findingJSON(f) }),
		Repositories: each(d.repositories, repositoryToJSON), Authority: doctor.Authority,
	}
}

func (d *diagnosis) print(out *printer) {
	d.printPlatform(out)
	for _, tier := range assets.Tiers {
		d.printTier(out, tier)
	}
	out.line("\n%s", out.paint(faint, ansi.Wordwrap(doctor.Authority, 80, "")))
	d.printRepositories(out)
	d.printFindings(out)
	switch failed := d.failures(); {
	case failed != nil:
		out.line("\n%s %s", out.paint(red, "Failed the probe:"), strings.Join(failed, ", "))
	case d.probes != nil:
		out.line("\nNo tool leaks or is broken.")
	default:
		out.hint("\nSee what the tools really do with: quarters doctor --probe")
	}
}

func (d *diagnosis) printPlatform(out *printer) {
	out.line("%s", out.paint(bold, "This machine"))
	var rows [][]string
	for _, c := range d.platform {
		if c.Available {
			rows = append(rows, []string{c.Name, out.paint(green, "yes")})
			continue
		}
		rows = append(rows, []string{c.Name, out.paint(yellow, "no"), human.Visible(c.Reason)})
		if c.Remedy != "" {
			rows = append(rows, []string{"", "", out.paint(faint, human.Visible(c.Remedy))})
		}
	}
	out.columns("  ", rows)
}

func (d *diagnosis) printTier(out *printer, tier assets.Tier) {
	out.line("\n%s", out.paint(bold, "Class "+string(tier)+": "+tier.Label()))
	var rows [][]string
	var absent []string
	for _, tool := range d.tools {
		switch probed := d.probes[tool.Name]; {
		case tool.Tier != tier:
		case !tool.Installed:
			absent = append(absent, tool.Name)
		case d.probes != nil:
			colour := map[doctor.Verdict]ink{doctor.Isolated: green, doctor.Leaks: red, doctor.Broken: red}[probed.Verdict]
			verdict := out.paint(cmp.Or(colour, yellow), cmp.Or(string(probed.Verdict), "no probe"))
			rows = append(rows, []string{tool.Name, verdict, human.Visible(probed.Evidence)})
		case tool.Limitation == "":
			rows = append(rows, []string{tool.Name, tool.Mechanism})
		default:
			rows = append(rows, []string{tool.Name, tool.Mechanism}, []string{"", out.paint(faint, tool.Limitation)})
		}
	}
	out.columns("  ", rows)
	if absent != nil {
		out.line("  %s", out.paint(faint, "Not installed: "+strings.Join(absent, ", ")))
	}
}

func (d *diagnosis) printRepositories(out *printer) {
	if len(d.repositories) > 0 {
		out.line("\n%s", out.paint(bold, "Repositories of "+d.space))
	}
	for _, r := range d.repositories {
		out.line("  %s", out.path(r.Path))
		for _, phrase := range r.Phrases() {
			out.line("    %s", human.Visible(phrase))
		}
	}
}

func (d *diagnosis) printFindings(out *printer) {
	switch {
	case d.space != "":
		out.line("\n%s", out.paint(bold, "Space "+d.space))
	case d.findings != nil:
		out.line("\n%s", out.paint(bold, "The store"))
	}
	var rows [][]string
	for i, f := range d.findings {
		colour := map[doctor.Severity]ink{doctor.Note: cyan, doctor.Warning: yellow, doctor.Problem: red}[f.Severity]
		rows = append(rows, []string{out.paint(colour, string(f.Severity)), human.Visible(f.Message)})
		if f.Hint != "" && !doctor.SharesHint(d.findings, i) {
			rows = append(rows, []string{"", out.paint(faint, human.Visible(f.Hint))})
		}
	}
	if d.space != "" && rows == nil {
		rows = [][]string{{"Nothing is wrong."}}
	}
	out.columns("  ", rows)
}
