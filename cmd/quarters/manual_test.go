package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/docs/docstest"
)

func TestManualListsTheCommands(t *testing.T) {
	root, launch := newRootCmd(&app{}, nil), &cobra.Command{}
	addLaunchFlags(launch, new(settings.Settings))
	want := "\n```text\n" + describeBelow(root, launch.Flags()) + "```\n" +
		"\n## Flags of every command\n\n```text\n" + root.PersistentFlags().FlagUsages() + "```\n" +
		"\n## Flags of a launch\n\n`enter`, `exec`, `env` and `try` take these.\n\n```text\n" + launch.Flags().FlagUsages() + "```\n\n"
	docstest.Shows(t, "../../docs/commands.md", want)
}

// describeBelow gives each command's synopsis, with its own flags, and then its summary.
func describeBelow(parent *cobra.Command, launchFlags *pflag.FlagSet) (text string) {
	for _, c := range parent.Commands() {
		if c.HasSubCommands() {
			text += describeBelow(c, launchFlags)
			continue
		}
		synopsis := strings.TrimPrefix(parent.CommandPath()+" "+c.Use, c.Root().Name()+" ")
		launches := c.Flags().Lookup("inherit") != nil
		c.NonInheritedFlags().VisitAll(func(f *pflag.Flag) {
			if f.Hidden || (launches && launchFlags.Lookup(f.Name) != nil) || strings.Contains(c.Use, "--"+f.Name) {
				return
			}
			value, _ := pflag.UnquoteUsage(f)
			synopsis += " [--" + strings.TrimSpace(f.Name+" "+value) + "]"
		})
		text += fmt.Sprintf("%s\n    %s\n", synopsis, c.Short)
	}
	return text
}

// The name keeps this out of `task docs`, during which pages are half written.
func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("found no pages: %v", err)
	}
	links := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, link := range links.FindAllStringSubmatch(string(text), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchors(t, target), anchor) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
	}
}

// anchors names a page's headings as GitHub does.
func anchors(t *testing.T, page string) (names []string) {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	prose := regexp.MustCompile("(?s)```.*?```").ReplaceAllString(string(text), "")
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(prose, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}
