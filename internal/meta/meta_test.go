package meta

import (
	"math/rand"
	"strconv"
	"testing"

	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
)

func TestPackingAlignsFieldsAndWastesLessThanAWord(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for range 200 {
		p, taken := Packing{End: heap.HeaderSize}, map[uint32]bool{}
		for range random.Intn(20) {
			shift := uint8(random.Intn(4))
			offset := p.Place(shift)
			for b := offset; b < offset+1<<shift; b++ {
				if taken[b] || b < heap.HeaderSize || b >= p.End || offset%(1<<shift) != 0 {
					t.Fatalf("a field of %d bytes is at %d in an object of %d with %v taken", 1<<shift, offset, p.End, taken)
				}
				taken[b] = true
			}
		}
		if waste := int(p.End) - heap.HeaderSize - len(taken); waste >= 8 {
			t.Fatalf("%d bytes are padding", waste)
		}
	}
}

func TestDeclaredMembersAreFoundByNameAndDescriptor(t *testing.T) {
	for _, n := range []int{1, indexThreshold, indexThreshold + 1, 5000} {
		c := &Class{Fields: make([]Field, n), Methods: make([]Method, n)}
		for i := range n {
			member := &classfile.Member{Name: "m" + strconv.Itoa(i%7), Descriptor: strconv.Itoa(i)}
			c.Fields[i].Member, c.Methods[i].Member = member, member
		}
		for i := range n {
			name, descriptor := c.Fields[i].Name, c.Fields[i].Descriptor
			if c.DeclaredField(name, descriptor) != &c.Fields[i] || c.DeclaredMethod(name, descriptor) != &c.Methods[i] {
				t.Fatalf("member %d of %d is not found", i, n)
			}
			if c.DeclaredField("other", descriptor) != nil || c.DeclaredMethod(name, "other") != nil {
				t.Fatalf("a member that is not among %d is found", n)
			}
		}
	}
}

// In a tower of diamonds the paths to the top double at each level, so a search that follows them all would not end.
func TestSearchesVisitEachInterfaceOnce(t *testing.T) {
	const levels = 60
	face := func(supers ...*Class) *Class {
		return &Class{ClassBlock: &ClassBlock{}, Flags: classfile.AccInterface, Interfaces: supers, Loader: &Loader{}}
	}
	top := face()
	bottom := top
	for range levels {
		bottom = face(face(bottom), face(bottom))
	}
	if got := len(bottom.Superinterfaces()); got != 3*levels {
		t.Errorf("there are %d superinterfaces, want %d", got, 3*levels)
	}
	if !bottom.IsSubtypeOf(top) || bottom.IsSubtypeOf(face()) {
		t.Error("the subtype relation is wrong")
	}
	if bottom.FindField("f", "I") != nil || bottom.FindMethod("m", "()V") != nil {
		t.Error("a member that nothing declares is found")
	}
}

func TestLookupTableKeepsItsEntriesAsItGrows(t *testing.T) {
	const size = 1 << 20
	memory, err := heap.Reserve(size)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = memory.Release(size) }()
	space, c := NewSpace(memory), &Class{}
	if err := space.Add(c, 0); err != nil {
		t.Fatal(err)
	}
	key := func(i uint32) heap.Addr { return heap.Addr(i * 64) }
	for i := uint32(1); i <= 300; i++ {
		if _, found := c.Find(memory, key(i)); found {
			t.Fatalf("key %d is found before it is entered", i)
		}
		if err := space.Remember(c, key(i), i); err != nil {
			t.Fatal(err)
		}
	}
	for i := uint32(1); i <= 300; i++ {
		if value, found := c.Find(memory, key(i)); !found || value != i {
			t.Fatalf("key %d gives %d, %t", i, value, found)
		}
	}
}
