package settings

import (
	"maps"
	"slices"
	"strings"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/text/syntax"
)

func checkEnv(values map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		switch {
		case slices.Contains(Keys, name):
			return fault.New(fault.InvalidInput, "%s is a setting, and stands under [env]", name).WithHint("move it above that line")
		case !syntax.IsName(name):
			return fault.New(fault.InvalidInput, "%q is not the name of a variable", name).WithHint("use letters, digits and _")
		case strings.Contains(values[name], "\x00"):
			return fault.New(fault.InvalidInput, "the value of %s holds a NUL, which no variable can", name).WithHint("take it out")
		}
	}
	return nil
}
