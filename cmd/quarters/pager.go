package main

import (
	"bufio"
	"cmp"
	"errors"
	"os"
	"os/exec"

	"example.com/quarters/platform/proc"
)

// paged prints long text, through the user's pager on a terminal.
func (a *app) paged(text func(*printer) error) error {
	out := a.printerTo(os.Stdout)
	env := a.host.Caller
	_, noLess := proc.Look("less", env["PATH"])
	if !out.terminal || (env["PAGER"] == "" && noLess != nil) {
		return errors.Join(text(out), out.Flush())
	}
	pager := exec.Command(proc.Shell, "-c", cmp.Or(env["PAGER"], "less"))
	// As git does: show colours, and leave at once if all fits on one screen.
	pager.Env = append(os.Environ(), "LESS="+cmp.Or(env["LESS"], "FX")+" -R")
	pager.Stdout, pager.Stderr = os.Stdout, os.Stderr
	pipe, err := pager.StdinPipe()
	if err == nil {
		err = pager.Start()
	}
	if err != nil {
		return err
	}
	proc.YieldKeys() // for good, as the command ends with the pager
	out.Writer = bufio.NewWriter(pipe)
	err = text(out)
	_ = out.Flush() // fails if the user quit before the end
	pipe.Close()
	return errors.Join(err, pager.Wait())
}
