package vm

import (
	"runtime"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/thread"
)

// role is how a thread is counted.
type role uint8

const (
	noRole role = iota // it has no java.lang.Thread that is alive
	userThread
	daemonThread
	virtualThread
	numRoles
)

// census counts a VM's threads.
type census struct {
	inRole  [numRoles]int
	peak    int
	started int64
	ended   thread.Usage // of the threads that have detached
}

func (r role) isPlatform() bool { return r == userThread || r == daemonThread }

func (c *census) platformThreads() int { return c.inRole[userThread] + c.inRole[daemonThread] }

// Room is what the machine or the container allows the process.
type Room struct {
	Memory int64 // in bytes
	Tasks  int64 // system threads and processes
}

// hasRoomForThread does what the kernel does for HotSpot. It does not count goroutines, so a program that leaked
// threads would get no error, and die once memory ran out or too many of them were in system calls.
func (vm *VM) hasRoomForThread(virtual bool) bool {
	const (
		few        = 32
		threadCost = 20 << 10 // a little more than a waiting thread takes outside the heap
		spareTasks = 16       // for Go's own threads, beside one for each processor
	)
	vm.threadsMu.Lock()
	all, platform := int64(vm.attached), int64(vm.platformThreads())
	vm.threadsMu.Unlock()
	if all < few {
		return true
	}
	room := vm.Room()
	return all < room.Memory/threadCost && (virtual || platform < room.Tasks-spareTasks-int64(runtime.GOMAXPROCS(0)))
}

func (t *Thread) setRole(r role) {
	t.threadsMu.Lock()
	defer t.threadsMu.Unlock()
	t.inRole[t.role]--
	t.inRole[r]++
	if r.isPlatform() {
		t.started++
		t.peak = max(t.peak, t.platformThreads())
	}
	if t.role == userThread && t.inRole[userThread] <= 1 {
		t.threadsEnded.Broadcast()
	}
	t.role = r
}

// AwaitNonDaemons waits until no other thread keeps the VM alive. It fails only with an *Exit.
func (t *Thread) AwaitNonDaemons() error {
	t.Blocking(func() {
		t.threadsMu.Lock()
		defer t.threadsMu.Unlock()
		own := int(Bool(t.role == userThread))
		for t.inRole[userThread] > own && t.Exited() == nil {
			t.threadsEnded.Wait()
		}
	})
	return t.Exited()
}

// PlatformThreads returns the java.lang.Threads that are alive and not virtual, kept as handles.
func (t *Thread) PlatformThreads() (objects []heap.Ref) {
	t.threadsMu.Lock()
	defer t.threadsMu.Unlock()
	for _, other := range t.allThreads() {
		if other.role.isPlatform() {
			objects = append(objects, t.Keep(other.Carrier))
		}
	}
	return objects
}

// JavaID returns the ID of a platform thread's java.lang.Thread, or 0 for any other thread.
// The thread is the caller or is stopped.
func (t *Thread) JavaID(other *Thread) int64 {
	if !other.role.isPlatform() {
		return 0
	}
	return threadTID.Get(t, other.Carrier)
}

// Usages returns what each platform thread has used, by its JavaID, and the sum for all threads that have ever run.
func (t *Thread) Usages() (each map[int64]thread.Usage, sum thread.Usage) {
	t.CountAllocation()
	t.threadsMu.Lock()
	defer t.threadsMu.Unlock()
	each, sum = make(map[int64]thread.Usage, t.attached), t.ended
	for _, other := range t.allThreads() {
		usage := other.Usage()
		each[t.JavaID(other)], sum = usage, sum.Plus(usage)
	}
	delete(each, 0)
	return each, sum
}

// ThreadCounts returns how many platform threads are alive, are daemons, were ever alive at once, and were started.
func (vm *VM) ThreadCounts() (live, daemons, peak int, started int64) {
	vm.threadsMu.Lock()
	defer vm.threadsMu.Unlock()
	return vm.platformThreads(), vm.inRole[daemonThread], vm.peak, vm.started
}

// ResetPeakThreads sets the peak of ThreadCounts to the present count.
func (vm *VM) ResetPeakThreads() {
	vm.threadsMu.Lock()
	defer vm.threadsMu.Unlock()
	vm.peak = vm.platformThreads()
}
