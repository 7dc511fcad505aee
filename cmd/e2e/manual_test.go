package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A page's examples run in order, in one shell and one new home, and must succeed. The fence says what else is checked:
//
//	sh                   nothing more
//	console              each "$ " line prints exactly the lines below it; "…" stands for any text, and /home/you for the home
//	console interactive  is not run, since it needs a person or a server
func TestTheManualsExamplesRun(t *testing.T) {
	t.Parallel()
	Need(t, "git", "ssh", "ssh-keygen", "gpg")
	pages, err := filepath.Glob("../../docs/*.md")
	Must(t, err)
	for _, path := range append(pages, "../../README.md") {
		text, err := os.ReadFile(path)
		Must(t, err)
		if examples := manualExamples(t, string(text)); len(examples) > 0 {
			t.Run(filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				NewWorld(t).runExamples(examples)
			})
		}
	}
}

type manualExample struct{ script, output string }

func manualExamples(t *testing.T, page string) (examples []manualExample) {
	for _, block := range regexp.MustCompile("(?s)```(sh|console)\n(.*?)```").FindAllStringSubmatch(page, -1) {
		if block[1] == "sh" {
			examples = append(examples, manualExample{block[2], "…"})
			continue
		}
		transcript, prompted := strings.CutPrefix(block[2], "$ ")
		if !prompted {
			t.Fatalf("a console block starts with no command:\n%s", block[2])
		}
		for step := range strings.SplitSeq(transcript, "\n$ ") {
			script, output, _ := strings.Cut(step, "\n")
			examples = append(examples, manualExample{script, output})
		}
	}
	return examples
}

func (w *World) runExamples(examples []manualExample) {
	const separator = "\x1e"
	script := "exec 2>&1\n"
	for _, example := range examples {
		script += example.script + "\nprintf " + separator + "\n"
	}
	outputs := strings.Split(strings.ReplaceAll(w.Sh(script), w.Home, "/home/you"), separator)
	if len(outputs) != len(examples)+1 {
		w.T.Fatalf("%d examples gave these outputs: %q", len(examples), outputs)
	}
	for i, example := range examples {
		if !showsOutput(example.output, outputs[i]) {
			w.T.Errorf("$ %s\nprinted:\n%s\nbut the manual shows:\n%s", example.script, outputs[i], example.output)
		}
	}
}

// showsOutput disregards the width of gaps, since a page cannot show tabs.
func showsOutput(shown, printed string) bool {
	gaps := regexp.MustCompile(`[ \t]+`)
	tidy := func(text string) string { return gaps.ReplaceAllString(strings.TrimSpace(text), " ") }
	pattern := strings.ReplaceAll(regexp.QuoteMeta(tidy(shown)), "…", ".*")
	return regexp.MustCompile(`(?s)^` + pattern + `$`).MatchString(tidy(printed))
}

func TestAManualThatShowsOtherOutputIsCaught(t *testing.T) {
	const printed = "Applied 1 change:\n  +\t~/.zshrc\n"
	for shown, want := range map[string]bool{
		"Applied 1 change:\n  + ~/.zshrc": true,
		"Applied … change:\n…":            true,
		"Applied 2 changes:\n…":           false,
		"Applied 1 change:":               false,
		"…\n  + ~/.bashrc":                false,
		"Applied . change:\n…":            false,
		"":                                false,
	} {
		if got := showsOutput(shown, printed); got != want {
			t.Errorf("%q matches: %v, want %v", shown, got, want)
		}
	}
}
