package thread

import (
	"errors"
	"fmt"
	"unsafe"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/platform"
	"jvm.example/jvm/zerostack"
)

const (
	// Stacks are carved from mappings of about this size, because the kernel limits how many a process has.
	stackMapping = 64 << 20
	// stackUnit is a multiple of every page size in use.
	stackUnit = 64 << 10
	// So many bytes of idle stacks keep their pages, for the next threads.
	warmStacks = 128 << 20

	blockSize = (unsafe.Sizeof(Block{}) + 63) &^ 63
)

// stackPool holds the memory of threads. The kernel commits a stack's pages as they are touched.
type stackPool struct {
	mappings   [][]byte
	rest       []byte     // of the last mapping
	warm, cold idleStacks // with their pages, and without
}

// idleStacks holds stacks that no thread has.
type idleStacks struct {
	bySize map[int][][]byte
	bytes  int
}

func (s *idleStacks) take(size int) []byte {
	idle := s.bySize[size]
	if len(idle) == 0 {
		return nil
	}
	s.bySize[size], s.bytes = idle[:len(idle)-1], s.bytes-size
	return idle[len(idle)-1]
}

func (s *idleStacks) put(stack []byte) {
	if s.bySize == nil {
		s.bySize = map[int][][]byte{}
	}
	s.bySize[len(stack)], s.bytes = append(s.bySize[len(stack)], stack), s.bytes+len(stack)
}

// take returns memory for a Block, with a stack of at least the given size below it.
func (p *stackPool) take(stackSize int64) ([]byte, error) {
	size := (int(stackSize) + int(blockSize) + zerostack.Reserve + zerostack.Slack + stackUnit - 1) &^ (stackUnit - 1)
	for _, idle := range [...]*idleStacks{&p.warm, &p.cold} {
		if stack := idle.take(size); stack != nil {
			return stack, nil
		}
	}
	if len(p.rest) < size {
		mapping, err := platform.Map(max(size, stackMapping))
		if err != nil {
			return nil, fmt.Errorf("could not map a thread's stack: %w", err)
		}
		platform.AvoidHugePages(mapping) // where they are the default, each stack would take one
		p.mappings, p.rest = append(p.mappings, mapping), mapping
	}
	stack := p.rest[:size:size]
	p.rest = p.rest[size:]
	return stack, nil
}

func (p *stackPool) put(stack []byte) {
	if p.warm.bytes+len(stack) <= warmStacks {
		p.warm.put(stack)
		return
	}
	_ = platform.Discard(stack) // at worst the pages stay
	p.cold.put(stack)
}

func (p *stackPool) unmap() (err error) {
	for _, mapping := range p.mappings {
		err = errors.Join(err, platform.Unmap(mapping))
	}
	*p = stackPool{}
	return err
}

// newBlock puts a Block at the top of a thread's memory, on the same page as its first frames.
func newBlock(memory []byte) *Block {
	block := (*Block)(unsafe.Pointer(&memory[len(memory)-int(blockSize)]))
	*block = Block{}
	block.SP = zerostack.Slot(unsafe.Pointer(block))
	block.Limit = zerostack.Slot(unsafe.Pointer(&memory[zerostack.Reserve+zerostack.Slack]))
	return block
}

// Locked returns the lock stack, in place.
func (t *Thread) Locked() []heap.Ref { return t.locks[:t.LockDepth] }

// growLockStack moves the lock stack to larger storage. That is in Go's heap, where nothing moves.
func (t *Thread) growLockStack() {
	grown := make([]heap.Ref, max(16, 2*len(t.locks)))
	copy(grown, t.locks)
	t.locks, t.Locks, t.LockCapacity = grown, uintptr(unsafe.Pointer(&grown[0])), uint32(len(grown))
}
