package vm

import (
	"sync"

	"jvm.example/jvm/internal/gc"
	"jvm.example/jvm/internal/heap"
)

// Collector returns the VM's heap.
func (vm *VM) Collector() *gc.Heap { return vm.world.Heap }

// HeapStats describes the heap.
func (vm *VM) HeapStats() gc.Stats { return vm.world.Heap.Stats() }

// NoteMetadata counts bytes taken by classes that can be unloaded, towards the next full collection.
func (vm *VM) NoteMetadata(bytes int) { vm.world.Heap.NoteMetadata(bytes) }

// roots is the VM as its collector sees it.
type roots struct{ vm *VM }

func (r roots) Visit(full bool, visit func(heap.Ref)) {
	r.vm.world.VisitRoots(full, visit)
	r.vm.visitClassRoots(full, visit)
	r.vm.pins.visit(visit)
}

func (r roots) Sweep(full bool, isLive func(heap.Ref) bool) {
	r.vm.sweepClasses(full, isLive)
	if r.vm.Swept != nil {
		r.vm.Swept(isLive)
	}
}

// pins holds the roots that belong to no thread and no class.
type pins struct {
	mu     sync.Mutex // never held across anything that blocks
	counts map[heap.Ref]int
}

// Pin makes an object a root until as many calls of Unpin. It must be a root already during the call.
func (vm *VM) Pin(object heap.Ref) { vm.pins.add(object, 1) }

// Unpin undoes one Pin. Any goroutine may call it.
func (vm *VM) Unpin(object heap.Ref) { vm.pins.add(object, -1) }

func (p *pins) add(object heap.Ref, n int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.counts == nil {
		p.counts = map[heap.Ref]int{}
	}
	if p.counts[object] += n; p.counts[object] <= 0 {
		delete(p.counts, object)
	}
}

func (p *pins) visit(visit func(heap.Ref)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for object := range p.counts {
		visit(object)
	}
}
