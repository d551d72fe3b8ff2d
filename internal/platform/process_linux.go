package platform

import (
	"os/exec"
	"syscall"
)

// CancelWithChildren makes the end of a command's context kill the processes that it has started, too.
func CancelWithChildren(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
