package management

import (
	"sync"
	"sync/atomic"
	"time"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

// cpuTime is processor time, with the part of it that was spent outside the kernel.
type cpuTime struct{ total, user time.Duration }

// cpuAccounts estimates the processor time of each thread. A thread is a goroutine, which the kernel does not know.
// So what the process has used is shared out among the threads, in proportion to how long each has been running.
type cpuAccounts struct {
	mu       sync.Mutex // guards the rest; never held across anything that blocks
	accounts map[int64]account
	process  cpuTime
	running  time.Duration // of all threads
	due      time.Time     // before this, a query is answered from accounts as they are
}

type account struct {
	cpuTime
	running time.Duration
}

// of returns the processor time of the thread with the given id, and whether it is alive.
func (c *cpuAccounts) of(t *vm.Thread, id int64) (cpuTime, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, known := c.accounts[id]; !known || !time.Now().Before(c.due) {
		c.settle(t)
	}
	a, alive := c.accounts[id]
	return a.cpuTime, alive
}

func (c *cpuAccounts) settle(t *vm.Thread) {
	each, sum := t.Usages()
	process := processTime()
	used, running := process.total-c.process.total, sum.Running-c.running
	// The process may have used more than its threads had time for, on the collector's helpers for one.
	share := min(float64(used)/float64(max(running, 1)), 1)
	userShare := min(float64(process.user-c.process.user)/float64(max(used, 1)), 1)
	accounts := make(map[int64]account, len(each))
	for id, usage := range each {
		a := c.accounts[id]
		part := share * float64(max(usage.Running-a.running, 0))
		accounts[id] = account{cpuTime{a.total + time.Duration(part), a.user + time.Duration(part*userShare)}, usage.Running}
	}
	c.accounts, c.process, c.running = accounts, process, sum.Running
	// Settling takes time for each thread, so a program that has many would otherwise do little else.
	const few = 32
	c.due = time.Now().Add(time.Duration(len(each)-few) * time.Microsecond)
}

// A reading measures threads by id, where 0 is the caller's. It gives unknown for one that is not alive.
type reading func(t *vm.Thread, ids, results []int64)

func (l *Library) cpuReading(part func(cpuTime) time.Duration) reading {
	return func(t *vm.Thread, ids, results []int64) {
		for i, id := range ids {
			if id == 0 {
				id = t.JavaID(t)
			}
			results[i] = unknown
			if used, alive := l.cpu.of(t, id); alive {
				results[i] = int64(part(used))
			}
		}
	}
}

func readAllocation(t *vm.Thread, ids, results []int64) {
	if len(ids) == 1 && (ids[0] == 0 || ids[0] == t.JavaID(t)) {
		t.CountAllocation()
		results[0] = t.Usage().Allocated
		return
	}
	each, _ := t.Usages()
	for i, id := range ids {
		results[i] = unknown
		if usage, alive := each[id]; alive {
			results[i] = usage.Allocated
		}
	}
}

// natives returns the two forms of a reading: for one thread, and for an array of them.
func (read reading) natives(name string) []vm.Native {
	return []vm.Native{
		{Method: name + "0", Func: vm.Func1(func(t *vm.Thread, id int64) (int64, error) {
			var result [1]int64
			read(t, []int64{id}, result[:])
			return result[0], nil
		})},
		{Method: name + "1", Func: vm.Void2(func(t *vm.Thread, ids, results heap.Ref) error {
			read(t, heap.Elements[int64](t.Memory, ids), heap.Elements[int64](t.Memory, results))
			return nil
		})},
	}
}

func (l *Library) usageNatives() []vm.Native {
	enable := func(off *atomic.Bool) vm.Func {
		return vm.Void1(func(_ *vm.Thread, on bool) error { off.Store(!on); return nil })
	}
	natives := []vm.Native{
		{Method: "setThreadCpuTimeEnabled0", Func: enable(&l.cpuTimeOff)},
		{Method: "setThreadAllocatedMemoryEnabled0", Func: enable(&l.allocationOff)},
		{Method: "getTotalThreadAllocatedMemory", Func: vm.Func0(func(t *vm.Thread) (int64, error) {
			_, sum := t.Usages()
			return sum.Allocated, nil
		})},
	}
	natives = append(natives, l.cpuReading(func(c cpuTime) time.Duration { return c.total }).natives("getThreadTotalCpuTime")...)
	natives = append(natives, l.cpuReading(func(c cpuTime) time.Duration { return c.user }).natives("getThreadUserCpuTime")...)
	return append(natives, reading(readAllocation).natives("getThreadAllocatedMemory")...)
}
