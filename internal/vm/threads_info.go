package vm

import (
	"slices"
	"strconv"
	"strings"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/zerostack"
)

// ThreadInfo is what a thread was doing at one moment.
type ThreadInfo struct {
	Object    heap.Ref // the java.lang.Thread
	ID        int64
	Name      string
	Priority  int32
	Daemon    bool
	Suspended bool
	Virtual   bool
	Status    int32      // the value of threadStatus
	Frames    []Position // from the top down, without hidden ones
	Locks     []HeldLock
	BlockedOn heap.Ref // the object that it is entering, waiting on or parked for
	Owner     heap.Ref // the java.lang.Thread that holds BlockedOn

	Contention thread.Contention
}

// HeldLock is a monitor that a thread has entered.
type HeldLock struct {
	Object heap.Ref
	Depth  int // the index in Frames of the frame that entered it, or -1
}

const synchronizerClass = "java/util/concurrent/locks/AbstractOwnableSynchronizer"

var (
	threadName        = &RefField{threadClass, "name"}
	threadTID         = &Field[int64]{threadClass, "tid"}
	threadParkBlocker = &RefField{threadClass, "parkBlocker"}
	synchronizerOwner = &RefField{synchronizerClass, "exclusiveOwnerThread"}
)

// Describe returns what a thread is doing, which is nothing unless its java.lang.Thread is alive.
// The thread is the caller, or is stopped. The objects, and the classes of the frames, are kept as handles.
func (t *Thread) Describe(other *Thread) ThreadInfo {
	if other.role == noRole {
		return ThreadInfo{}
	}
	object, contention := t.Keep(other.Carrier), other.Contention()
	fields, holder := t.fieldsOf(object)
	info := ThreadInfo{
		Object: object, ID: threadTID.Get(t, object), Name: t.Text(threadName.Get(t, object)),
		Priority: fields.priority.Get(t, holder), Status: fields.status.Get(t, holder),
		Daemon: other.role != userThread, Virtual: other.role == virtualThread, Suspended: other.suspended.Load(),
		BlockedOn: t.Keep(contention.Monitor), Contention: contention,
	}
	t.describeFrames(other, &info)
	switch status := thread.Status(info.Status); {
	case info.BlockedOn != heap.Null:
		if owner := t.byID.Get(t.world.LockOwner(info.BlockedOn)); owner != nil && owner != other {
			info.Owner = t.Keep(owner.Carrier)
		}
	case status == thread.Parked || status == thread.TimedParked:
		if info.BlockedOn = threadParkBlocker.Get(t, object); info.BlockedOn != heap.Null {
			info.Owner = t.ownerOfSynchronizer(info.BlockedOn)
		}
	}
	return info
}

func (t *Thread) describeFrames(other *Thread, info *ThreadInfo) {
	locks := other.Locked()
	claim := func(base uint32, depth int) {
		for ; len(locks) > int(base); locks = locks[:len(locks)-1] {
			// A thread that waits on a monitor does not hold it.
			if object := locks[len(locks)-1]; other.HoldsLock(object) {
				info.Locks = append(info.Locks, HeldLock{t.Keep(object), depth})
			}
		}
	}
	for a := range other.Walk(t.Space) {
		depth := -1
		if !t.Hides(a.Method) {
			depth = len(info.Frames)
			info.Frames = append(info.Frames, Position{a.Method, a.BCI})
			if a.Method.Class.Unloadable {
				t.Keep(a.Method.Class.Mirror)
			}
		}
		if a.BCI != zerostack.NativeBCI && a.Method.Kind != meta.Plain {
			claim(a.Frame.Fixed().LockBase, depth)
		}
	}
	claim(0, -1)
}

// OwnedSynchronizers returns the locks of java.util.concurrent that are held, by the java.lang.Thread that holds them.
// Nothing lists those, so it takes a full collection and a walk of the heap. It then calls with, at the same safepoint.
func (t *Thread) OwnedSynchronizers(with func(threads []*Thread)) map[heap.Ref][]heap.Ref {
	owned := map[heap.Ref][]heap.Ref{}
	t.AtSafepoint(func(threads []*Thread) {
		for object := range t.LiveObjects() {
			if owner := t.ownerOfSynchronizer(object); owner != heap.Null {
				owned[owner] = append(owned[owner], t.Keep(object))
			}
		}
		with(threads)
	})
	return owned
}

// ownerOfSynchronizer returns the java.lang.Thread that holds a lock of java.util.concurrent, or null.
func (t *Thread) ownerOfSynchronizer(object heap.Ref) heap.Ref {
	for c := t.ClassOf(object); c != nil; c = c.Super {
		if c.Name == synchronizerClass {
			return synchronizerOwner.Get(t, object)
		}
	}
	return heap.Null
}

// String returns the position as a line of a stack trace gives it.
func (p Position) String() string {
	class, place := p.Method.Class, "Native Method"
	if code := p.Method.Body().Code; code != nil {
		if place = class.File.SourceFile(); place == "" {
			place = "Unknown Source"
		} else if line := class.File.Line(code, p.BCI); line >= 0 {
			place += ":" + strconv.Itoa(line)
		}
	}
	if module := class.Module(); module != nil && module.IsNamed() {
		place = strings.TrimSuffix(module.Name+"@"+module.Version, "@") + "/" + place
	}
	return class.JavaName() + "." + p.Method.Name + "(" + place + ")"
}

// Deadlocks returns the cycles in which each thread is stuck, and waits for a lock that the next one holds.
func Deadlocks(all []ThreadInfo, stuck func(ThreadInfo) bool) (cycles [][]ThreadInfo) {
	waiters := map[heap.Ref]ThreadInfo{}
	for _, info := range all {
		if stuck(info) {
			waiters[info.Object] = info
		}
	}
	for _, start := range all {
		// Each thread is followed once: the chain takes it out of waiters.
		var chain []ThreadInfo
		at := start.Object
		for info, waits := waiters[at]; waits; info, waits = waiters[at] {
			delete(waiters, at)
			chain, at = append(chain, info), info.Owner
		}
		if i := slices.IndexFunc(chain, func(info ThreadInfo) bool { return info.Object == at }); i >= 0 {
			cycles = append(cycles, chain[i:])
		}
	}
	return cycles
}
