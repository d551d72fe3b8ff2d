package lang

import (
	"math"
	"os"
	"path"
	"strconv"
	"strings"

	"jvm.example/jvm/internal/platform"
	"jvm.example/jvm/internal/vm"
)

// Memory returns how many bytes of memory the process may use: the machine's, or its container's limit.
func Memory() int64 {
	memory, _ := machineMemory()
	return min(memory, cgroupLimit("memory", "memory.max", "memory.limit_in_bytes"))
}

// Tasks returns how many threads and processes the user or the container may have.
func Tasks() int64 { return min(platform.MaxTasks(), cgroupLimit("pids", "pids.max", "pids.max")) }

func machineMemory() (memory, swap int64) {
	machine, _ := platform.Machine() // it fails only where no VM can be made
	return machine.Memory, machine.Swap
}

// cgroupLimit returns a controller's lowest limit for the process's control group and those above it.
// It is given the name of the limit's file in each version of control groups.
func cgroupLimit(controller, version2, version1 string) int64 {
	limit := int64(math.MaxInt64)
	groups, _ := os.ReadFile("/proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(line, ":")
		root, file := "/sys/fs/cgroup", version2
		if controllers == controller {
			root, file = path.Join(root, controller), version1
		} else if controllers != "" {
			continue
		}
		for group = path.Clean("/" + group); ; group = path.Dir(group) {
			text, _ := os.ReadFile(path.Join(root, group, file))
			if n, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
				limit = min(limit, n)
			}
			if group == "/" {
				break
			}
		}
	}
	return limit
}

func cgroupNatives() []vm.Native {
	memory, swap := machineMemory()
	return []vm.Native{
		{Method: "isUseContainerSupport", Func: vm.Returns(vm.Bool(true))},
		{Method: "isContainerized0", Func: vm.Returns(vm.Bool(Memory() < memory))},
		{Method: "getTotalMemorySize0", Func: vm.Returns(vm.Long(memory))},
		{Method: "getTotalSwapSize0", Func: vm.Returns(vm.Long(swap))},
	}
}
