//go:build linux

package process

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// status is the part of /proc/PID/stat that the library asks for.
type status struct {
	parent  int64
	used    time.Duration // of the processors
	started time.Duration // after the machine booted
}

func procPath(pid int64, file string) string {
	return "/proc/" + strconv.FormatInt(pid, 10) + "/" + file
}

func readStatus(t *vm.Thread, pid int64) (status, bool) {
	text, _ := posix.ReadFile(t, procPath(pid, "stat"))
	return parseStatus(text)
}

func parseStatus(text string) (status, bool) {
	// The fields are numbered as in proc_pid_stat(5). The second, a name in brackets, may hold any character.
	const (
		first, parent, userTime, systemTime, startTime = 3, 4, 14, 15, 22

		tick = time.Second / 100 // USER_HZ
	)
	fields := strings.Fields(text[strings.LastIndexByte(text, ')')+1:])
	if len(fields) <= startTime-first {
		return status{}, false
	}
	number := func(field int) int64 {
		n, _ := strconv.ParseInt(fields[field-first], 10, 64)
		return n
	}
	return status{
		parent:  number(parent),
		used:    time.Duration(number(userTime)+number(systemTime)) * tick,
		started: time.Duration(number(startTime)) * tick,
	}, true
}

// bootTime returns when the machine booted, in milliseconds since 1970. The kernel's figure moves when the clock is set,
// so it is read once: start times must stay the same.
func (l *Library) bootTime(t *vm.Thread) int64 {
	if l.booted.Load() == 0 {
		var seconds int64
		text, _ := posix.ReadFile(t, "/proc/stat")
		_, rest, _ := strings.Cut(text, "\nbtime ")
		_, _ = fmt.Sscan(rest, &seconds) // without it, start times count from the boot
		l.booted.CompareAndSwap(0, seconds*1000)
	}
	return l.booted.Load()
}
