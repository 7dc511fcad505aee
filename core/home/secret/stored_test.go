package secret

import (
	"errors"
	"testing"
)

// These texts were masked by an earlier release, whose rules found more in some lines and less in others.
func TestStoredPlaceholdersRestore(t *testing.T) {
	for _, c := range []struct{ name, original, stored string }{
		{
			".zshrc", "alias now='date -u +%H:%M:%SZ'\ncurl -u me:tea-kettle example.net\n",
			"alias now='date -u +%H:${quarters_masked_33d79a6bafda1d805edd:-}'\ncurl -u me:\"${quarters_masked_33d79a6b16d7c77d7e1f:-}\" example.net\n",
		},
		{
			".zshrc", "curl -u bob:'first-one1' a.example.net\ncurl -u me:tea-kettle b.example.net\n",
			"curl -u bob:'first-one1' a.example.net\ncurl -u me:\"${quarters_masked_33d79a6bafda1d805edd:-}\" b.example.net\n",
		},
		{
			".zshrc", "export A_TOKEN=tea-kettle4\nmake B_TOKEN?=tea-kettle4\n",
			"export A_TOKEN=\"${A_TOKEN:-}${quarters_masked_33d79a6bcf49453a113b:-}\"\nmake B_TOKEN?=\"${quarters_masked_33d79a6b6dc29b239c27:-}\"\n",
		},
		{
			".pypirc", "[a]\ntoken = \"tea-kettle\" # mine\n",
			"[a]\ntoken = quarters_masked_33d79a6b23f449a3a831\n",
		},
		{
			".t/a.yml", "hooks:\n  - url: https://a.example.net/hooks/9fceb02d0ae598e95dc970b74767f193\n  - url: https://me:tea-kettle@b.example.net\n",
			"hooks:\n  - url: https://a.example.net/hooks/9fceb02d0ae598e95dc970b74767f193\n  - url: https://me:quarters_masked_33d79a6b0009602299a6@b.example.net\n",
		},
	} {
		const added = "# A new line.\n"
		got, err := masker.Restore(c.name, []byte(added+c.stored), []byte(c.original))
		if err != nil || string(got) != added+c.original {
			t.Errorf("%q came back as %q, %v", c.original, got, err)
		}
	}
}

// That release missed the first token, so its placeholder for the second is now that of the first.
func TestARenumberedPlaceholderIsRefused(t *testing.T) {
	const original = `{"tokens": ["qZkLwXpRtVbNcHdJfQwErT", "a1b2c3d4e5f6g7h8i9"]}`
	const stored = "{\"tokens\": [\"qZkLwXpRtVbNcHdJfQwErT\", \"quarters_masked_33d79a6be7281b663169\"]}"
	got, err := masker.Restore("a.json", []byte(stored+"\n"), []byte(original))
	if _, isStray := errors.AsType[*StrayError](err); !isStray {
		t.Errorf("got %q, %v", got, err)
	}
}
