// Supervisor is floor with what Quarters cannot do without: its libraries, and signals to pass on.
package main

import (
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	_ "github.com/charmbracelet/bubbletea"
	_ "github.com/charmbracelet/lipgloss"
	_ "github.com/gofrs/flock"
	_ "github.com/klauspost/compress/zstd"
	_ "github.com/spf13/cobra"
)

func main() {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGINT, syscall.SIGQUIT, syscall.SIGHUP, syscall.SIGTERM)
	if exec.Command("/bin/true").Run() != nil {
		os.Exit(1)
	}
}
