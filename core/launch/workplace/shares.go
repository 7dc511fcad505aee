package workplace

import (
	"os"
	"path/filepath"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/platform/disk"
)

// NamedShares are the shares where the user's words lead, unchecked.
func (p *Place) NamedShares() (shares settings.Shares) {
	for _, text := range p.shareTexts {
		if share, err := p.resolve(text); err == nil {
			shares = append(shares, share)
		}
	}
	return shares
}

// LinksToShares lists the links by which those words come to the shares.
func (p *Place) LinksToShares() (links []string) {
	for _, text := range p.shareTexts {
		if path, err := filepath.Abs(settings.ParseShare(text, p.spec.Store.Host.Home()).Path); err == nil {
			links = append(links, disk.LinksTo(path)...)
		}
	}
	return links
}

func (p *Place) resolve(text string) (share settings.Share, err error) {
	share = settings.ParseShare(text, p.spec.Store.Host.UsersHome())
	share.Path, err = disk.Resolve(share.Path)
	return share, err
}

func (p *Place) checkedShares(home *inventory.Survey) (all settings.Shares, err error) {
	for _, text := range p.shareTexts {
		named, _ := p.resolve(text) // passthrough.Shares says what is wrong with it
		around := p.homeAround(named.Path, home)
		shares, err := passthrough.Shares([]string{text}, around)
		if err != nil {
			return nil, err
		}
		for _, share := range shares {
			if p.needsOwnMount(share, around.RealHome) {
				return nil, fault.New(fault.InvalidInput, "cannot share %s: programs replace a file by rename, which cannot pass through", share.Path).
					WithHint("share the directory that holds it")
			}
		}
		all = append(all, shares...)
	}
	return all, nil
}

// needsOwnMount reports a single file that would need a mount or a rule of its own. Both hang
// on the file itself, and so are lost when either side replaces it.
func (p *Place) needsOwnMount(share settings.Share, home string) bool {
	info, err := os.Stat(share.Path)
	if err != nil || info.IsDir() || disk.IsSocket(share.Path) {
		return false
	}
	inHome, layered := disk.Within(share.Path, home), p.spec.Seal == hostenv.Layer
	if !info.Mode().IsRegular() {
		return inHome && layered // a pipe or a device is not replaced, but a layer has no entry for one
	}
	inReadOnlyDir := p.spec.Confined || (layered && p.IsReadOnlyOutside(filepath.Dir(share.Path)))
	return inHome || share.ReadOnly || inReadOnlyDir
}
