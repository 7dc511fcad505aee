package mirror

import (
	"context"
	"slices"
	"strings"

	"example.com/quarters/core/home/gitdir"
)

// Between lists the commits that lead to one of the tips and to none of the others, each before its parents.
// It returns the lines that git rev-list writes with those options.
func (g Git) Between(ctx context.Context, tips, others []string, options ...string) ([]string, error) {
	args := slices.Concat([]string{"rev-list", "--topo-order", "--ignore-missing"}, options, []string{"--stdin"})
	output, err := g.Run(ctx, Call{Args: args, Input: gitdir.Range(tips, others)})
	return strings.FieldsFunc(output, func(r rune) bool { return r == '\n' }), err
}

// Has picks the objects that the repository has. It picks none if that is gone.
func (g Git) Has(ctx context.Context, ids []string) (had []string) {
	output, _ := g.Run(ctx, Call{Args: []string{"cat-file", "--batch-check=%(objectname)"}, Input: strings.Join(ids, "\n") + "\n"})
	return slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool { return !gitdir.IsID(line) })
}
