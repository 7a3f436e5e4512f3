//go:build !unix

package git

import "os/exec"

// stopGently leaves the default, as there is no signal to send here.
func stopGently(*exec.Cmd, bool) {}
