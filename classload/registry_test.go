package classload

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"jvm.example/jvm/internal/classfile/classasm"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/jdk"
	"jvm.example/jvm/internal/jdk/jdktest"
	"jvm.example/jvm/internal/meta"
)

// host is a Runtime with no Java heap: a mirror is only a number, and every loader delegates to the boot loader.
type host struct {
	*Registry
	mirrors *atomic.Uint32
}

func (h *host) LoadClass(loader *meta.Loader, name string) (*meta.Class, error) {
	c, err := h.Load(h, loader, name)
	if c == nil && err == nil {
		err = meta.Throw(meta.NoClassDefFoundError, name)
	}
	return c, err
}

func (h *host) AskLoader(_ *meta.Loader, name string) (*meta.Class, error) {
	return h.Load(h, h.Boot, name)
}

func (h *host) MakeMirror(c *meta.Class, _, _ heap.Ref) error {
	c.Mirror = heap.Ref(h.mirrors.Add(1))
	return nil
}

func (*host) Retain(*meta.Loader, *meta.Class) error { return nil }
func (*host) Lock(heap.Ref)                          {}
func (*host) Unlock(heap.Ref, uint32) bool           { return true }
func (*host) Wait(heap.Ref, time.Duration) bool      { return true }
func (*host) Notify(heap.Ref, bool)                  {}
func (*host) Requested() error                       { return nil }
func (*host) Blocking(f func())                      { f() }

func newHost(t testing.TB, j *jdk.JDK) *host {
	const size = 1 << 20
	memory, err := heap.Reserve(size)
	if err != nil {
		t.Fatal(err)
	}
	r, err := New(meta.NewSpace(memory), Config{Image: j.Modules(), Feature: j.Feature})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = r.Close(), memory.Release(size) })
	h := &host{r, new(atomic.Uint32)}
	if err := r.MakePrimitives(h, h.must(t, "java/lang/Object")); err != nil {
		t.Fatal(err)
	}
	if err := r.ExportToAll(r.JavaBase, "java/lang"); err != nil {
		t.Fatal(err)
	}
	return h
}

func (h *host) must(t testing.TB, name string) *meta.Class {
	c, err := h.LoadClass(h.Boot, name)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// classesUnder returns the names of java.base's classes that start with prefix.
func (h *host) classesUnder(prefix string) (names []string) {
	for module, resource := range h.source.image.Resources() {
		if name, ok := strings.CutSuffix(resource, ".class"); ok && module == "java.base" && strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (h *host) newLoader() *meta.Loader {
	l := &meta.Loader{Object: heap.Ref(h.mirrors.Add(1)), Name: "'test'", Parent: h.Boot, Parallel: true}
	return h.Loader(new(int32), l, heap.Null)
}

// plainClass has no supertype but Object, and may be defined by any loader.
const plainClass = "sun/net/www/ParseUtil"

func (h *host) define(t *testing.T, loader *meta.Loader) (*meta.Class, error) {
	return h.Define(h, &Definition{Loader: loader, Data: h.must(t, plainClass).File.Bytes()})
}

func TestVtablesHoldTheNearestOverride(t *testing.T) {
	for _, j := range jdktest.All(t) {
		h := newHost(t, j)
		for _, name := range h.classesUnder("java/") {
			c := h.must(t, name)
			for above := c; above != nil && !c.IsInterface(); above = above.Super {
				for i := range above.Methods {
					m := &above.Methods[i]
					if m.VtableIndex == meta.NoVtableIndex || isPackagePrivate(m.Flags) {
						continue
					}
					if got, want := h.space.MethodAt(c.Vtable[m.VtableIndex]), c.FindVirtual(m.Name, m.Descriptor); got != want {
						t.Fatalf("JDK %d: %s has %s for %s, want %s", j.Feature, name, got, m, want)
					}
				}
			}
		}
	}
}

func TestSubtypesOfArrays(t *testing.T) {
	h := newHost(t, jdktest.Newest(t))
	deep := strings.Repeat("[", meta.DisplaySize+2)
	for _, row := range []struct {
		class, target string
		want          bool
	}{
		{"[I", "java/lang/Object", true},
		{"[I", "java/lang/Cloneable", true},
		{"[I", "[Ljava/lang/Object;", false},
		{"[I", "[J", false},
		{"[[I", "[Ljava/lang/Object;", true},
		{"[[I", "[Ljava/io/Serializable;", true},
		{"[[I", "[[Ljava/lang/Object;", false},
		{"[Ljava/util/List;", "[Ljava/lang/Object;", true},
		{"[Ljava/util/ArrayList;", "[Ljava/util/Collection;", true},
		{"[Ljava/util/ArrayList;", "[Ljava/util/AbstractCollection;", true},
		{"[Ljava/util/AbstractList;", "[Ljava/util/ArrayList;", false},
		{deep + "Ljava/lang/Integer;", deep + "Ljava/lang/Number;", true},
		{deep + "Ljava/lang/Number;", deep + "Ljava/lang/Integer;", false},
		{deep + "I", "[[[Ljava/lang/Object;", true},
	} {
		if got := h.must(t, row.class).IsSubtypeOf(h.must(t, row.target)); got != row.want {
			t.Errorf("%s is a subtype of %s: got %t", row.class, row.target, got)
		}
	}
}

func TestNamesOfNoClass(t *testing.T) {
	h := newHost(t, jdktest.Newest(t))
	for _, name := range []string{"", "int", "[", "[V", "[L;", "[L[I;", "[Ljava/lang/String", "../x", strings.Repeat("[", maxDimensions+1) + "I"} {
		if c, err := h.Load(h, h.Boot, name); c != nil || err != nil {
			t.Errorf("%q gives %v, %v", name, c, err)
		}
	}
}

func TestAMethodMayHaveNoNameWhereVerificationIsOff(t *testing.T) {
	h := newHost(t, jdktest.Newest(t))
	source := classasm.Class{Methods: []classasm.Member{{Descriptor: "()V", Code: "return"}}}
	if _, err := h.Define(h, &Definition{Loader: h.newLoader(), Data: source.Bytes(), Lenient: true}); err != nil {
		t.Error(err)
	}
}

func TestThreadsThatRaceGetOneClass(t *testing.T) {
	h := newHost(t, jdktest.Newest(t))
	names := h.classesUnder("java/util/concurrent/")
	var loaded [4][]*meta.Class
	var group sync.WaitGroup
	for n := range loaded {
		group.Go(func() {
			thread := &host{h.Registry, h.mirrors}
			for _, name := range names {
				c, err := thread.LoadClass(h.Boot, "[L"+name+";")
				if err != nil {
					t.Error(err)
				}
				loaded[n] = append(loaded[n], c)
			}
		})
	}
	group.Wait()
	for _, other := range loaded[1:] {
		if !slices.Equal(loaded[0], other) {
			t.Fatal("two threads have different classes for a name")
		}
	}
}

func TestConstraintsAreTransitiveAndEndWithTheirLoaders(t *testing.T) {
	h := newHost(t, jdktest.Newest(t))
	a, b, c := h.newLoader(), h.newLoader(), h.newLoader()
	const descriptor = "(I[L" + plainClass + ";)V"
	if broken := h.Constrain(descriptor, a, b) + h.Constrain(descriptor, b, c); broken != "" {
		t.Fatalf("%s is already different", broken)
	}
	first, err := h.define(t, a)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := h.define(t, c); err == nil || !strings.Contains(err.Error(), "loader constraint violation") {
		t.Fatalf("a second class of the name gives %v", err)
	}
	if h.Constrain(descriptor, b, h.Boot) != plainClass {
		t.Error("a loader that is bound to one class was bound to another")
	}

	dead := h.Sweep(true, func(object heap.Ref) bool { return object != a.Object && object != first.Mirror })
	if !slices.Equal(dead, []*meta.Class{first}) {
		t.Fatalf("unloaded %v", dead)
	}
	if _, err := h.define(t, c); err != nil {
		t.Errorf("the constraint has outlived its class: %v", err)
	}
}

func BenchmarkLoadJavaUtil(b *testing.B) {
	j := jdktest.Newest(b)
	names := newHost(b, j).classesUnder("java/util/")
	b.ReportAllocs()
	for b.Loop() {
		h := newHost(b, j)
		for _, name := range names {
			h.must(b, name)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(names)), "ns/class")
}
