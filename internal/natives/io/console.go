//go:build linux

package io

import (
	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

func consoleNatives() []vm.Native {
	return []vm.Native{
		{Method: "encoding", Func: vm.Returns(vm.Object(heap.Null))}, // only on Windows has the console its own
		{Method: "echo", Func: vm.Func1(echo)},
		{Method: "ttyStatus", Func: vm.Func0(ttyStatus)},
		{Method: "istty", Func: vm.Func0(func(*vm.Thread) (bool, error) {
			return isTerminal(unix.Stdin) && isTerminal(unix.Stdout), nil
		})},
	}
}

func isTerminal(fd int) bool {
	_, err := unix.IoctlGetTermios(fd, unix.TCGETS)
	return err == nil
}

// ttyStatus has a bit for each standard stream that is a terminal.
func ttyStatus(*vm.Thread) (status int32, err error) {
	for fd := range unix.Stderr + 1 {
		if isTerminal(fd) {
			status |= 1 << fd
		}
	}
	return status, nil
}

// echo turns the terminal's echo on or off, and returns how it was.
func echo(_ *vm.Thread, on bool) (bool, error) {
	settings, err := unix.IoctlGetTermios(unix.Stdin, unix.TCGETS)
	if err != nil {
		return false, posix.IOException(err)
	}
	was := settings.Lflag&unix.ECHO != 0
	if was != on {
		settings.Lflag ^= unix.ECHO
	}
	return was, posix.IOException(unix.IoctlSetTermios(unix.Stdin, unix.TCSETS, settings))
}
