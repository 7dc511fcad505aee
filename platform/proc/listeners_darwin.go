package proc

// Listeners finds nothing on macOS, where only a C library tells who listens on a socket.
func Listeners() ([]string, error) { return nil, nil }

// WorkingDirs finds nothing either.
func WorkingDirs() []string { return nil }

// Arguments returns none: macOS has no use for them so far.
func Arguments(int) []string { return nil }
