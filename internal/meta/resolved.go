package meta

import (
	"sync/atomic"

	"jvm.example/jvm/internal/heap"
)

// Resolved is the outcome of resolving one entry of a constant pool (JVMS §5.4.3).
type Resolved struct {
	Class    *Class // of a class entry; of a member entry, the class that it names
	Field    *Field
	Method   *Method
	Appendix heap.Ref // of a signature-polymorphic call: the argument that its adapter, Method, takes last
	Value    uint64   // of a loadable constant: its bits, as a frame holds them
	Err      error    // a failure, which stays
}

// Resolved returns what the constant pool entry has resolved to, or nil if it has not been resolved yet.
func (c *Class) Resolved(index uint16) *Resolved {
	if table := c.resolved.Load(); table != nil {
		return (*table)[index].Load()
	}
	return nil
}

// SetResolved records the outcome for a constant pool entry unless another thread has. It returns the one that counts.
func (c *Class) SetResolved(index uint16, r *Resolved) *Resolved {
	if c.resolved.Load() == nil {
		table := make([]atomic.Pointer[Resolved], c.File.Pool.Len())
		c.resolved.CompareAndSwap(nil, &table)
	}
	entry := &(*c.resolved.Load())[index]
	entry.CompareAndSwap(nil, r)
	return entry.Load()
}

// Selector names an interface method as called through one interface, which the receiver must implement.
// Its Addr is the key under which a class's lookup table holds the selected method.
type Selector struct {
	Addr      heap.Addr
	Interface *Class
	Method    *Method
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
