package launch

import (
	"fmt"
	"slices"
)

// notices are what the user should know before the program starts. A launch may be planned twice, and says each once.
type notices struct {
	texts []string
	told  int
}

func (n *notices) add(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(n.texts, text) {
		n.texts = append(n.texts, text)
	}
}

// tell passes on those that have not been heard yet.
func (n *notices) tell(listener func(string)) {
	if listener == nil {
		return
	}
	for _, text := range n.texts[n.told:] {
		listener(text)
	}
	n.told = len(n.texts)
}
