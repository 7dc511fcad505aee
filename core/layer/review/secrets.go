package review

import (
	"example.com/quarters/core/home/secret"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// ReplacedWarning follows the path of a change that replaces a secret, before it is discarded.
const ReplacedWarning = "has a new token in place of yours, which may no longer work"

// noteReplacedSecrets finds the changes that put a new secret in the place of one of the user's.
func (r *Review) noteReplacedSecrets() {
	for i, replaces := range work.Map(r.items, r.replacesSecret) {
		r.items[i].replacesSecret = replaces
	}
}

func (r *Review) replacesSecret(it item) bool {
	if !it.StoredFile() || it.Stored.Size() > quickSearchLimit || (!it.BothFiles() && !it.Traits.IsCredential()) {
		return false
	}
	// What cannot be read counts as empty, and so as having no secret.
	ours, _ := it.Ours()
	theirs, _ := disk.Read(it.Target(), quickSearchLimit)
	return secret.Replaces(it.name, theirs, ours, r.layer.Ledger.Masker().Count(ours))
}
