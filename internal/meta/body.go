package meta

import (
	"sync/atomic"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/bytecode/flow"
	"jvm.example/jvm/internal/classfile"
)

// Body is what is worked out about a method once it is needed. Most methods of a loaded class never get one.
type Body struct {
	*classfile.Code // the original bytecode, which never changes; nil for a native or abstract method
	Result          bytecode.BasicType

	flow atomic.Pointer[flow.Analysis]
}

// Body returns the method's body.
func (m *Method) Body() *Body {
	if b := m.body.Load(); b != nil {
		return b
	}
	return m.makeBody()
}

func (m *Method) makeBody() *Body {
	b := &Body{Result: m.ResultType()}
	if m.Flags&(classfile.AccNative|classfile.AccAbstract) == 0 {
		b.Code = m.Class.File.Code(m.Member)
	}
	m.body.CompareAndSwap(nil, b)
	return m.body.Load()
}

// Flow returns the type-flow analysis of a method that has bytecode.
func (m *Method) Flow() *flow.Analysis {
	b := m.Body()
	if b.flow.Load() == nil {
		b.flow.CompareAndSwap(nil, flow.Analyze(m.Class.File, m.Member))
	}
	return b.flow.Load()
}
