package disk

// SubvolumesBelow finds none, as macOS has no btrfs.
func SubvolumesBelow(string) ([]string, error) { return nil, nil }
