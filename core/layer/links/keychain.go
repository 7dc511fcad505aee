package links

import (
	"io/fs"
	"runtime"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
)

// sharesKeychain reports whether the user's keychains pass through. Without them macOS
// logs programs out, and offers to reset the keychain. The setting hide still takes them away.
func (b Backend) sharesKeychain() bool {
	return runtime.GOOS == "darwin" && !b.Ledger.Survey().Of(assets.Keychains).Has(assets.Unwanted)
}

func (b Backend) isKeychain(rel string, actual fs.FileInfo) bool {
	return rel == assets.Keychains && actual.IsDir() && b.sharesKeychain()
}

// admitKeychain also allows writes, since a program that stores a token rewrites the file itself.
func (b Backend) admitKeychain(policy *sandbox.Policy) {
	if path := b.Ledger.Survey().Real(assets.Keychains); b.sharesKeychain() && disk.IsDir(path) {
		policy.NoAccess = slices.DeleteFunc(policy.NoAccess, func(refused string) bool { return refused == path })
		policy.Write = append(policy.Write, path)
	}
}
