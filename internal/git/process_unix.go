//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// stopGently ends git with a signal that lets it remove its lock files. With
// detach, git loses the terminal, so that ssh cannot wait at a prompt there.
func stopGently(cmd *exec.Cmd, detach bool) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: detach}
	cmd.Cancel = func() error {
		if detach {
			return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM)
		}
		return cmd.Process.Signal(syscall.SIGTERM)
	}
}
