package hostgit

// Remotes lists the addresses that the settings name, whoever wrote them.
func (c Config) Remotes() Remotes { return c.remotes("") }

// Rewrite gives an address as git would fetch from it.
func (c Config) Rewrite(url string) string {
	if rewritten := c.rewrite(url, "insteadof"); rewritten != "" {
		return rewritten
	}
	return url
}
