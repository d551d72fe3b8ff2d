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
	mappings  [][]byte
	rest      []byte           // of the last mapping
	idle      map[int][][]byte // by size
	idleBytes int
}

// take returns memory for a Block, with a stack of at least the given size below it.
func (p *stackPool) take(stackSize int64) ([]byte, error) {
	size := (int(stackSize) + int(blockSize) + zerostack.Reserve + zerostack.Slack + stackUnit - 1) &^ (stackUnit - 1)
	if idle := p.idle[size]; len(idle) > 0 {
		p.idle[size], p.idleBytes = idle[:len(idle)-1], p.idleBytes-size
		return idle[len(idle)-1], nil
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
	if p.idleBytes += len(stack); p.idleBytes > warmStacks {
		_ = platform.Discard(stack) // at worst the pages stay
	}
	if p.idle == nil {
		p.idle = map[int][][]byte{}
	}
	p.idle[len(stack)] = append(p.idle[len(stack)], stack)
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
