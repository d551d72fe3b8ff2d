package meta

import (
	"hash/maphash"
	"math/bits"
	"sync/atomic"
)

// indexThreshold is the number of members past which a search goes through a hash table.
const indexThreshold = 32

// memberIndex is a hash table with linear probing. A slot holds a member's position plus one, or 0.
type memberIndex struct {
	seed  maphash.Seed
	slots []uint32
}

// indexOf returns the table for n members with the given keys, which it makes at the first search.
func indexOf(cache *atomic.Pointer[memberIndex], n int, key func(int) (name, descriptor string)) *memberIndex {
	if x := cache.Load(); x != nil {
		return x
	}
	x := &memberIndex{maphash.MakeSeed(), make([]uint32, 2<<bits.Len(uint(n)))}
	for i := range n {
		at := x.first(key(i))
		for x.slots[at] != 0 {
			at = x.next(at)
		}
		x.slots[at] = uint32(i + 1)
	}
	cache.Store(x)
	return x
}

func (x *memberIndex) first(name, descriptor string) int {
	return int(maphash.String(x.seed, name)+31*maphash.String(x.seed, descriptor)) & (len(x.slots) - 1)
}

func (x *memberIndex) next(at int) int { return (at + 1) & (len(x.slots) - 1) }

// DeclaredField returns the field of c that has the name and, unless that is empty, the descriptor; or nil.
// An injected field is found only by its name alone, so that no class file can refer to one.
func (c *Class) DeclaredField(name, descriptor string) *Field {
	if len(c.Fields) <= indexThreshold || descriptor == "" {
		for i := range c.Fields {
			if f := &c.Fields[i]; f.Name == name && (descriptor == "" || f.Descriptor == descriptor && !f.Injected) {
				return f
			}
		}
		return nil
	}
	x := indexOf(&c.fieldIndex, len(c.Fields), func(i int) (string, string) { return c.Fields[i].Name, c.Fields[i].Descriptor })
	for at := x.first(name, descriptor); x.slots[at] != 0; at = x.next(at) {
		if f := &c.Fields[x.slots[at]-1]; f.Name == name && f.Descriptor == descriptor && !f.Injected {
			return f
		}
	}
	return nil
}

// DeclaredMethod returns the method of c that has the name and descriptor, or nil.
func (c *Class) DeclaredMethod(name, descriptor string) *Method {
	if len(c.Methods) <= indexThreshold {
		for i := range c.Methods {
			if m := &c.Methods[i]; m.Name == name && m.Descriptor == descriptor {
				return m
			}
		}
		return nil
	}
	x := indexOf(&c.methodIndex, len(c.Methods), func(i int) (string, string) { return c.Methods[i].Name, c.Methods[i].Descriptor })
	for at := x.first(name, descriptor); x.slots[at] != 0; at = x.next(at) {
		if m := &c.Methods[x.slots[at]-1]; m.Name == name && m.Descriptor == descriptor {
			return m
		}
	}
	return nil
}
