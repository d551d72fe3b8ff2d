package gc

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// A table of slots is overwritten at random with patterned arrays of all sizes, behind nodes. Memory that
// is handed out twice, or not zeroed, or an edge from old to young that is missed, breaks a pattern.
func TestLiveObjectsKeepTheirContents(t *testing.T) {
	for _, c := range []struct {
		name          string
		steps, stress int
		maxLength     int
	}{
		{"small objects", 600_000, 0, 40},
		{"mixed sizes", 60_000, 0, 3000},
		{"large arrays", 4000, 0, 100_000},
		{"under stress", 3000, 7, 2000},
	} {
		t.Run(c.name, func(t *testing.T) {
			f, random := newFixture(t, 48<<20, c.stress), rand.New(rand.NewPCG(1, 2))
			slots := min(16<<20/(c.maxLength+64), c.steps/4)
			table, patterns := f.hold(f.make(f.objects, int32(slots))), make([]byte, slots)
			f.hold(heap.Null)
			check := func(slot int) {
				if node := heap.Elements[heap.Ref](f.Memory, table)[slot]; node != heap.Null {
					if data := f.Bytes(f.LoadRef(node, left)); bytes.Count(data, patterns[slot:slot+1]) != len(data) {
						t.Fatalf("slot %d lost its contents", slot)
					}
				}
			}
			for step := range c.steps {
				f.held[1] = f.make(f.node, 0)
				array := f.make(f.bytes, random.Int32N(int32(c.maxLength)))
				data, pattern := f.Bytes(array), byte(1+step%255)
				if bytes.Count(data, []byte{0}) != len(data) {
					t.Fatalf("a new array of %d bytes is not zeroed", len(data))
				}
				for i := range data {
					data[i] = pattern
				}
				f.StoreRef(f.held[1], left, array)
				if slot := random.IntN(3 * slots); slot < slots {
					check(slot)
					f.StoreElement(table, slot, f.held[1])
					patterns[slot] = pattern
				}
				if step == c.steps/2 {
					f.run(fullCollection)
				}
			}
			for slot := range slots {
				check(slot)
			}
			if f.young.Count == 0 {
				t.Error("there was no young collection")
			}
		})
	}
}

func TestTheLimitCountsLiveBytes(t *testing.T) {
	const limit, length = 16 << 20, 1000
	f := newFixture(t, limit, 0)
	for array := f.make(f.bytes, length); array != heap.Null; array = f.make(f.bytes, length) {
		f.hold(array)
		f.make(f.bytes, 2*length)
	}
	if held := len(f.held) * length; held < limit*9/10 || held > limit {
		t.Errorf("%d bytes fit in a heap of %d", held, limit)
	}
	if f.make(f.node, 0) == heap.Null {
		t.Error("there is no room to make an error")
	}
	f.held = nil
	if f.make(f.bytes, limit*9/10) == heap.Null {
		t.Error("the heap did not recover")
	}
}

func TestGarbageReusesTheSameMemory(t *testing.T) {
	f := newFixture(t, 1<<30, 0)
	for range 4000 {
		f.make(f.bytes, 100_000)
	}
	if touched := (span{firstObject, f.free.untouched}).bytes(); touched > 2*roomyNursery {
		t.Errorf("%d MB were touched", touched>>20)
	}
}

func TestAFullCollectionGivesPagesBack(t *testing.T) {
	f := newFixture(t, 1<<30, 0)
	f.Bytes(f.hold(f.make(f.bytes, 400<<20)))[300<<20] = 1
	f.held = nil
	f.run(fullCollection)
	if touched := (span{firstObject, f.free.untouched}).bytes(); touched > 100<<20 {
		t.Errorf("%d MB are kept", touched>>20)
	}
	if f.Bytes(f.make(f.bytes, 400<<20))[300<<20] != 0 {
		t.Error("a page that was given back is not zero")
	}
}

func TestReferences(t *testing.T) {
	for _, c := range []struct {
		name                        string
		layout                      meta.Layout
		kind                        kind
		held                        bool
		cleared, pending, survivors bool
	}{
		{"weak, held", meta.WeakReference, fullCollection, true, false, false, true},
		{"weak, young", meta.WeakReference, youngCollection, false, true, true, false},
		{"weak, full", meta.WeakReference, fullCollection, false, true, true, false},
		{"soft, full", meta.SoftReference, fullCollection, false, false, false, true},
		{"soft, last resort", meta.SoftReference, lastResort, false, true, true, false},
		{"final", meta.FinalReference, youngCollection, false, false, true, true},
		{"phantom", meta.PhantomReference, youngCollection, false, true, true, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, 16<<20, 0)
			referent, child := f.make(f.node, 0), f.make(f.node, 0)
			f.StoreRef(referent, left, child)
			if c.held {
				f.hold(referent)
			}
			reference := f.newReference(c.layout, referent)
			f.run(c.kind)
			got := []bool{f.LoadRef(reference, referentField) == heap.Null, f.TakePending() == reference, f.isMarked(child)}
			if want := []bool{c.cleared, c.pending, c.survivors}; !slices.Equal(got, want) {
				t.Errorf("cleared, pending, survives: got %v, want %v", got, want)
			}
			if f.run(c.kind); f.HasPending() {
				t.Error("the reference became pending twice")
			}
		})
	}
}

func TestAnObjectBeingFinalizedIsWeaklyGoneButNotPhantom(t *testing.T) {
	f := newFixture(t, 16<<20, 0)
	object := f.make(f.node, 0)
	weak, phantom := f.newReference(meta.WeakReference, object), f.newReference(meta.PhantomReference, object)
	f.newReference(meta.FinalReference, object)
	f.run(fullCollection)
	if w, p := f.LoadRef(weak, referentField), f.LoadRef(phantom, referentField); w != heap.Null || p != object {
		t.Errorf("the weak referent is %d and the phantom one %d, for object %d", w, p, object)
	}
}

func TestParallelMarkersScanEachObjectOnce(t *testing.T) {
	const nodes = 200_000
	f := newFixture(t, 64<<20, 0)
	f.scatter(nodes, rand.New(rand.NewPCG(3, 4)).Perm)
	f.run(fullCollection)
	f.clearTables(f.free.wilderness.start)
	f.marker.mark(f.held[0])
	if f.traceInParallel(4); f.marker.bytes != nodes*nodeSize || f.live != nodes*nodeSize {
		t.Errorf("%d bytes were marked together and %d alone, want %d", f.marker.bytes, f.live, nodes*nodeSize)
	}
}

func BenchmarkMarkScatteredNodes(b *testing.B) {
	const nodes = 4 << 20
	f := newFixture(b, 1<<30, 0)
	f.scatter(nodes, rand.New(rand.NewPCG(3, 4)).Perm)
	for b.Loop() {
		f.run(fullCollection)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*nodes), "ns/object")
}
