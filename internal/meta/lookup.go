package meta

import (
	"sync/atomic"
	"unsafe"

	"jvm.example/jvm/internal/heap"
)

// Each class has a lookup table for the two questions that no fixed offset answers: which method an
// interface call selects, and whether the class is a subtype of one that has no place in the display.
// The runtime fills it as engines ask, so it holds only what the program uses.
//
// It is a hash table with linear probing, at most a quarter full. A key is the Addr of a Selector or of a class,
// and its probe starts key&LookupMask bytes into the table. Readers take no lock: at each step they load the
// mask and then the table, so that a table that grows meanwhile is at worst probed in the wrong place.

// LookupEntry is one slot of a lookup table, which is written whole. A Key of 0 ends a probe.
type LookupEntry struct {
	Key   heap.Addr
	Value uint32 // for a selector, the Addr of the method; for a class, 1 if it is a supertype and 0 if not
}

// LookupEntrySize is the size of a LookupEntry, and the step of a probe.
const LookupEntrySize = 8

const (
	emptyLookupOffset = heap.Addr(unsafe.Offsetof(ClassBlock{}.emptyLookup))
	firstLookupLength = 8
)

// Find returns the value that the class's lookup table has for key.
func (b *ClassBlock) Find(m heap.Memory, key heap.Addr) (value uint32, found bool) {
	for probe := key; ; probe += LookupEntrySize {
		mask := heap.Addr(atomic.LoadUint32(&b.LookupMask))
		table := heap.Addr(atomic.LoadUint32((*uint32)(&b.Lookup)))
		switch entry := atomic.LoadUint64(heap.At[uint64](m, table+probe&mask)); heap.Addr(entry) {
		case key:
			return uint32(entry >> 32), true
		case 0:
			return 0, false
		}
	}
}

// Remember adds an entry to the lookup table of c.
func (s *Space) Remember(c *Class, key heap.Addr, value uint32) error {
	c.lookupMu.Lock()
	defer c.lookupMu.Unlock()
	if _, found := c.Find(s.Memory, key); found {
		return nil
	}
	if old := s.lookupTable(c.ClassBlock); 4*int(c.lookupCount+1) > len(old) {
		length := max(firstLookupLength, 2*len(old))
		table, err := s.Allocate(c, uintptr(length)*LookupEntrySize)
		if err != nil {
			return err
		}
		for _, entry := range old {
			if entry != 0 {
				insert(heap.SliceAt[uint64](s.Memory, table, length), entry)
			}
		}
		atomic.StoreUint32((*uint32)(&c.Lookup), uint32(table))
		atomic.StoreUint32(&c.LookupMask, uint32(length-1)*LookupEntrySize)
	}
	insert(s.lookupTable(c.ClassBlock), uint64(value)<<32|uint64(key))
	c.lookupCount++
	return nil
}

func insert(table []uint64, entry uint64) {
	i := int(uint32(entry) / LookupEntrySize)
	for table[i%len(table)] != 0 {
		i++
	}
	atomic.StoreUint64(&table[i%len(table)], entry)
}

func (s *Space) lookupTable(c *ClassBlock) []uint64 {
	return heap.SliceAt[uint64](s.Memory, c.Lookup, int(c.LookupMask/LookupEntrySize)+1)
}

func (s *Space) clearLookup(c *ClassBlock) {
	clear(s.lookupTable(c))
	c.lookupCount = 0
}
