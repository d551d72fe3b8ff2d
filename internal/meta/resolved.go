package meta

import (
	"sync/atomic"
	"unsafe"

	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
)

// Resolved is the outcome of resolving one entry of a constant pool (JVMS §5.4.3).
type Resolved struct {
	Class    *Class // of a class entry; of a member entry, the class that it names
	Field    *Field
	Method   *Method
	Adapter  bool     // whether Method is not the one named, but the adapter of a signature-polymorphic or dynamic call
	Appendix heap.Ref // of a signature-polymorphic call: the argument that its adapter, Method, takes last
	Value    uint64   // of a loadable constant: its bits, as a frame holds them
	Err      error    // of a class, a constant or a call site: a failure, which stays
}

// resolvedRun has the outcomes for some neighbouring entries. Most of a pool is never resolved, and needs no run.
type resolvedRun [runLength]atomic.Pointer[Resolved]

const runLength = 8

// Resolved returns what the constant pool entry has resolved to, or nil if it has not been resolved yet.
func (c *Class) Resolved(index uint16) *Resolved {
	if table := c.resolved.Load(); table != nil {
		if run := (*table)[index/runLength].Load(); run != nil {
			if r := run[index%runLength].Load(); r != nil {
				return r
			}
		}
	}
	if r := c.saved.find(index); r != nil {
		return c.SetResolved(index, r)
	}
	return nil
}

// SetResolved records the outcome for a constant pool entry unless another thread has. It returns the one that counts.
func (c *Class) SetResolved(index uint16, r *Resolved) *Resolved {
	if c.resolved.Load() == nil {
		table := make([]atomic.Pointer[resolvedRun], c.File.Pool.Len()/runLength+1)
		c.resolved.CompareAndSwap(nil, &table)
	}
	run := &(*c.resolved.Load())[index/runLength]
	if run.Load() == nil {
		run.CompareAndSwap(nil, new(resolvedRun))
	}
	entry := &run.Load()[index%runLength]
	entry.CompareAndSwap(nil, r)
	return entry.Load()
}

// BootstrapMethod returns a row of the class's BootstrapMethods attribute, which it decodes once.
func (c *Class) BootstrapMethod(number uint16) classfile.BootstrapMethod {
	if c.bootstraps.Load() == nil {
		table := c.File.BootstrapMethods()
		c.bootstraps.Store(&table)
	}
	return (*c.bootstraps.Load())[number]
}

// Site names an invokedynamic instruction, each of which is linked on its own (JVMS §5.4.3.6).
type Site struct {
	Method *Method
	BCI    int
}

// Resolved returns what the site has been linked to, or nil if it has not been linked yet.
func (s Site) Resolved() *Resolved {
	c := s.Method.Class
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.sites[s]
}

// SetResolved records the outcome for the site unless another thread has. It returns the one that counts.
func (s Site) SetResolved(r *Resolved) *Resolved {
	c := s.Method.Class
	c.mu.Lock()
	defer c.mu.Unlock()
	if first := c.sites[s]; first != nil {
		return first
	}
	if c.sites == nil {
		c.sites = map[Site]*Resolved{}
	}
	c.sites[s] = r
	return r
}

// Selector names an interface method as called through one interface, which the receiver must implement,
// or through a class that has the method from an interface.
// Its Addr is the key under which a class's lookup table holds the selected method.
type Selector struct {
	Addr      heap.Addr
	Interface *Class
	Selection
}

// Selection is what a Selector asks of a receiver.
type Selection struct {
	Method *Method
	// Special marks an invokespecial in the interface's own code, which checks the receiver and then runs Method itself.
	Special bool
}

// selectorBlock is what lies at a Selector's Addr.
type selectorBlock struct {
	via, method heap.Addr
	special     bool
}

// Selector returns the one selector for a method as called through an interface.
func (s *Space) Selector(via *Class, of Selection) (*Selector, error) {
	via.mu.Lock()
	defer via.mu.Unlock()
	if known := via.selectors[of]; known != nil {
		return known, nil
	}
	addr, err := s.Allocate(via, unsafe.Sizeof(selectorBlock{}))
	if err != nil {
		return nil, err
	}
	*heap.At[selectorBlock](s.Memory, addr) = selectorBlock{via.Addr, of.Method.Addr, of.Special}
	return via.addSelector(addr, of), nil
}

func (c *Class) addSelector(addr heap.Addr, of Selection) *Selector {
	if c.selectors == nil {
		c.selectors = map[Selection]*Selector{}
	}
	c.selectors[of] = &Selector{addr, c, of}
	return c.selectors[of]
}

// SelectorAt returns the selector whose Addr is a.
func (s *Space) SelectorAt(a heap.Addr) *Selector {
	block := heap.At[selectorBlock](s.Memory, a)
	via, m := s.ClassAt(block.via), s.MethodAt(block.method)
	via.mu.Lock()
	defer via.mu.Unlock()
	return via.selectors[Selection{m, block.special}]
}

// CallKind says how a call finds the method to run.
type CallKind uint8

// The kinds of call.
const (
	CallStatic    CallKind = iota // Method, once its class is initialised
	CallDirect                    // Method, if the receiver is not null
	CallVirtual                   // the receiver's vtable entry at Method.VtableIndex
	CallInterface                 // the receiver's lookup-table entry for Selector
	CallAdapter                   // the static Method, with Appendix after the arguments unless that is null

	// The methods of MethodHandle on which the JDK's LambdaForms stand. Method has the call's own descriptor.
	CallInvokeBasic
	CallLinkToStatic
	CallLinkToSpecial
	CallLinkToVirtual
	CallLinkToInterface
)

// Call is a linked call site.
type Call struct {
	Kind     CallKind
	Method   *Method
	Selector *Selector
	Appendix heap.Ref
}
