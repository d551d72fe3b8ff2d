package management

import (
	"os"
	"strconv"
	"strings"
	"time"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/platform"
	"jvm.example/jvm/internal/vm"
)

// unknown is the answer where the system does not give one.
const unknown = -1

// tick is the unit of the times in /proc/stat.
const tick = 10 * time.Millisecond

func (l *Library) systemNatives() []vm.Native {
	processors := gauge(func(*vm.Thread) int32 { return int32(max(len(processorTimes())-1, 1)) })
	return []vm.Native{
		{Method: "initialize0", Func: vm.Nothing()},
		{Method: "getTotalMemorySize0", Func: memoryGauge(func(r platform.Resources) int64 { return r.Memory })},
		{Method: "getFreeMemorySize0", Func: memoryGauge(func(r platform.Resources) int64 { return r.FreeMemory })},
		{Method: "getTotalSwapSpaceSize0", Func: memoryGauge(func(r platform.Resources) int64 { return r.Swap })},
		{Method: "getFreeSwapSpaceSize0", Func: memoryGauge(func(r platform.Resources) int64 { return r.FreeSwap })},
		{Method: "getCommittedVirtualMemorySize0", Func: gauge(virtualMemory)},
		{Method: "getMaxFileDescriptorCount0", Func: gauge(maxDescriptors)},
		{Method: "getOpenFileDescriptorCount0", Func: gauge(openDescriptors)},
		{Method: "getHostConfiguredCpuCount0", Func: processors},
		{Method: "getHostOnlineCpuCount0", Func: processors},
		{Method: "getHostTotalCpuTicks0", Func: gauge(func(*vm.Thread) int64 { return int64(processorTimes()["cpu"].total) })},
		{Method: "getProcessCpuTime0", Func: gauge(func(*vm.Thread) int64 { return int64(processTime().total) })},
		{Method: "getCpuLoad0", Func: gauge(func(*vm.Thread) float64 { return l.load("cpu", processorTimes()["cpu"]) })},
		{Method: "getProcessCpuLoad0", Func: gauge(func(*vm.Thread) float64 {
			return l.load("process", sample{processTime().total, processorTimes()["cpu"].total})
		})},
		{Method: "getSingleCpuLoad0", Func: vm.Func2(func(_ *vm.Thread, _ heap.Ref, n int32) (float64, error) {
			name := "cpu" + strconv.Itoa(int(n))
			return l.load(name, processorTimes()[name]), nil
		})},
	}
}

func memoryGauge(bytes func(platform.Resources) int64) vm.Func {
	return vm.Func1(func(*vm.Thread, heap.Ref) (int64, error) {
		machine, err := platform.Machine()
		return bytes(machine), err
	})
}

func virtualMemory(*vm.Thread) int64 {
	text, _ := os.ReadFile("/proc/self/statm")
	first, _, _ := strings.Cut(string(text), " ")
	pages, err := strconv.ParseInt(first, 10, 64)
	if err != nil {
		return unknown
	}
	return pages * int64(os.Getpagesize())
}

func maxDescriptors(*vm.Thread) int64 {
	limit, err := platform.MaxOpenFiles()
	if err != nil {
		return unknown
	}
	return limit
}

func openDescriptors(*vm.Thread) int64 {
	entries, _ := os.ReadDir("/proc/self/fd")
	return int64(len(entries)) - 1 // without the one that reads the folder
}

func processTime() cpuTime {
	user, system := platform.ProcessTime()
	return cpuTime{user + system, user}
}

// sample is how long something has been busy, out of a total.
type sample struct{ busy, total time.Duration }

// processorTimes returns a sample for each processor, from "cpu0" on, and for their sum, "cpu".
func processorTimes() map[string]sample {
	const idle, waitingForIO, columns = 3, 4, 8
	times := map[string]sample{}
	text, _ := os.ReadFile("/proc/stat")
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		if !strings.HasPrefix(line, "cpu") || len(fields) <= columns {
			continue
		}
		var s sample
		for i, field := range fields[1 : 1+columns] {
			ticks, _ := strconv.ParseInt(field, 10, 64)
			if s.total += time.Duration(ticks) * tick; i != idle && i != waitingForIO {
				s.busy += time.Duration(ticks) * tick
			}
		}
		times[fields[0]] = s
	}
	return times
}

// load returns the share of time for which something has been busy since that was last asked.
func (l *Library) load(name string, now sample) float64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.loads == nil {
		l.loads = map[string]sample{}
	}
	before := l.loads[name]
	l.loads[name] = now
	switch now.total {
	case 0:
		return unknown
	case before.total:
		return 0
	}
	return min(max(float64(now.busy-before.busy)/float64(now.total-before.total), 0), 1)
}
