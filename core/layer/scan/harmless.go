package scan

// changesNoCode reports whether the entry is an agent's settings file in which only harmless keys have changed.
// Those go home when the run ends. To offer them meanwhile would let a discard take a login that was rotated.
func (e Entry) changesNoCode() bool {
	format := e.Format()
	isPlainEdit := e.BothFiles() || (e.StoredFile() && e.Real == nil)
	if format == nil || e.Problem != "" || !isPlainEdit {
		return false
	}
	v, whole, err := e.SettingsVersions()
	return err == nil && whole && !format.ChangesCode(v.Base, v.Ours)
}
