//go:build !linux

package platform

import "os/exec"

func CancelWithChildren(*exec.Cmd) {}
