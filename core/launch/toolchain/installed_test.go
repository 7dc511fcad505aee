package toolchain

import (
	"slices"
	"strings"
	"testing"

	"example.com/quarters/core/space/spacetest"
)

func TestAnInstallIsNeverAToolsWholeDirectory(t *testing.T) {
	home := spacetest.New(t, spacetest.Files{"sdk/bin/": "", ".local/bin/": ""}).Home
	found := installed{home: home}
	for program, want := range map[string]string{
		".local/share/tool/run":                      ".local/share/tool/run",
		".local/share/tool/versions/1.0":             ".local/share/tool/versions/1.0",
		".local/share/tool/versions/1.0/run":         ".local/share/tool/versions/1.0",
		".local/opt/tool/run":                        ".local/opt/tool",
		".local/opt/run":                             ".local/opt/run",
		".local/bin/run":                             ".local/bin/run",
		"dotfiles/run":                               "dotfiles/run",
		".local/lib/node_modules/@a/b/bin/run":       ".local/lib/node_modules/@a/b",
		".bun/install/global/node_modules/a/bin/run": ".bun/install/global/node_modules",
	} {
		if got := found.installOf(home + "/" + program); !slices.Equal(got, []string{home + "/" + want}) {
			t.Errorf("%s needs %s, want %s", program, strings.Join(got, " "), want)
		}
	}
}
