//go:build linux

package io

import (
	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/platform"
	"jvm.example/jvm/internal/vm"
)

func consoleNatives() []vm.Native {
	return []vm.Native{
		{Method: "encoding", Func: vm.Returns(vm.Object(heap.Null))}, // only on Windows has the console its own
		{Method: "echo", Func: vm.Func1(echo)},
		{Method: "ttyStatus", Func: vm.Func0(ttyStatus)},
		{Method: "istty", Func: vm.Func0(func(t *vm.Thread) (bool, error) {
			return isTerminal(t, unix.Stdin) && isTerminal(t, unix.Stdout), nil
		})},
	}
}

func isTerminal(t *vm.Thread, fd int) bool { return !t.Host.Redirects(fd) && platform.IsTerminal(fd) }

// ttyStatus has a bit for each standard stream that is a terminal.
func ttyStatus(t *vm.Thread) (status int32, err error) {
	for fd := range unix.Stderr + 1 {
		if isTerminal(t, fd) {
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
