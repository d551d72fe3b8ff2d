package gc

import (
	"testing"

	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// The fields of a node, and those of a reference.
const (
	left, right, payload, nodeSize = 8, 12, 16, 24

	referentField, nextField, discoveredField, timestampField, referenceSize = 8, 12, 16, 24, 32
)

// fixture is a heap with one thread, a few classes and no Java.
type fixture struct {
	*Heap
	heap.Memory
	tb     testing.TB
	buffer Buffer
	held   []heap.Ref // the roots

	node, bytes, objects, reference *meta.Class
}

func newFixture(tb testing.TB, max int64, stress int) *fixture {
	tb.Helper()
	memory, err := heap.Reserve(Reservation(max))
	if err != nil {
		tb.Fatal(err)
	}
	f := &fixture{Memory: memory, tb: tb, buffer: Buffer{TLAB: new(heap.TLAB)}}
	if f.Heap, err = New(meta.NewSpace(memory), f, max, stress); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _, _ = f.Close(), memory.Release(Reservation(max)) })

	f.node = f.class("Node", meta.PlainObject, nodeSize, left, right)
	f.bytes, f.objects = f.class("[B", meta.PrimitiveArray, 0), f.class("[LNode;", meta.ReferenceArray, 0)
	f.objects.ElementShift = 2
	f.reference = f.class("java/lang/ref/Reference", meta.PlainObject, referenceSize)
	f.addFields(f.reference, map[string]uint32{"referent": referentField, "next": nextField, "discovered": discoveredField})
	return f
}

func (f *fixture) Visit(_ bool, visit func(heap.Ref)) {
	for _, object := range f.held {
		visit(object)
	}
}

func (f *fixture) Sweep(bool, func(heap.Ref) bool) {}

func (f *fixture) class(name string, layout meta.Layout, size uint32, offsets ...uint32) *meta.Class {
	c := &meta.Class{Name: name}
	if err := f.space.Add(c, 0); err != nil {
		f.tb.Fatal(err)
	}
	addr, err := f.space.Allocate(nil, uintptr(4*len(offsets)))
	if err != nil {
		f.tb.Fatal(err)
	}
	copy(heap.SliceAt[uint32](f.Memory, addr, len(offsets)), offsets)
	c.Layout, c.InstanceSize, c.Instance = layout, size, meta.RefMap{Offsets: addr, Count: uint32(len(offsets))}
	return c
}

func (f *fixture) addFields(c *meta.Class, offsets map[string]uint32) {
	for name, offset := range offsets {
		c.Fields = append(c.Fields, meta.Field{Member: &classfile.Member{Name: name}, Class: c, Offset: offset})
	}
}

// make returns an object that is not yet a root, or null if the heap is full.
func (f *fixture) make(c *meta.Class, length int32) heap.Ref {
	size := uintptr(c.InstanceSize)
	if size == 0 {
		size = heap.ArraySize(length, c.ElementShift)
	}
	object := f.Allocate(&f.buffer, size)
	if object == heap.Null {
		if f.buffer.Retire(); !f.MakeRoom(size) {
			return heap.Null
		}
		object = f.Allocate(&f.buffer, size)
	}
	*heap.Field[heap.Addr](f.Memory, object, heap.ClassOffset) = c.Addr
	if c.InstanceSize == 0 {
		*heap.Field[int32](f.Memory, object, heap.LengthOffset) = length
	}
	return object
}

func (f *fixture) hold(object heap.Ref) heap.Ref {
	f.held = append(f.held, object)
	return object
}

func (f *fixture) run(k kind) {
	f.buffer.Retire()
	f.collect(k, false)
	f.plan(0)
}

// newReference returns a reference, which is a root, to an object that is not.
func (f *fixture) newReference(layout meta.Layout, referent heap.Ref) heap.Ref {
	c := f.class("java/lang/ref/SoftReference", layout, referenceSize, nextField, discoveredField)
	f.addFields(c, map[string]uint32{"timestamp": timestampField, "clock": heap.DataOffset})
	c.Super, c.Mirror = f.reference, f.hold(f.make(f.bytes, 8))
	reference := f.hold(f.make(c, 0))
	f.StoreRef(reference, referentField, referent)
	return reference
}

// scatter holds n nodes that refer to one another at random, and that can all be reached from the first.
func (f *fixture) scatter(n int, order func(int) []int) {
	all := f.hold(f.make(f.objects, int32(n)))
	for _, i := range order(n) {
		f.StoreElement(all, i, f.make(f.node, 0))
	}
	nodes := heap.Elements[heap.Ref](f.Memory, all)
	for i := 1; i < n; i++ {
		f.StoreRef(nodes[(i-1)/2], left+uintptr(i%2)*heap.RefSize, nodes[i])
	}
	f.held = []heap.Ref{nodes[0]}
}
