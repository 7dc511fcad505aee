package e2e

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
)

// watchSources looks at all that the binary is built from, and lists it. go test replays a cached
// pass unless a file that a test looked at has changed, and it cannot see what the compiler looked
// at, nor what TestMain did. So every world calls this, whichever tests are chosen.
var watchSources = sync.OnceValue(func() []string {
	if os.Getenv("QUARTERS_TEST_BINARY") != "" {
		return nil // it was built elsewhere, and Go may not be here
	}
	const format = `{{if and .Module .Module.Main}}{{.Module.GoMod}}
{{.Dir}}
{{range .GoFiles}}{{$.Dir}}/{{.}}
{{end}}{{range .EmbedFiles}}{{$.Dir}}/{{.}}
{{end}}{{end}}`
	listing, err := exec.Command("go", "list", "-deps", "-f", format, program).Output()
	if err != nil {
		panic(err)
	}
	return slices.DeleteFunc(strings.Split(string(listing), "\n"), func(path string) bool {
		_, err := os.Lstat(path)
		return err != nil
	})
})
