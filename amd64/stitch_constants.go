package amd64

import (
	"strings"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

// The stitcher takes as constant much the same fields that HotSpot's compilers do. That is what lets it see through
// a method handle or a VarHandle in a static final field, to the method or the field that it stands for.

const stable = "Ljdk/internal/vm/annotation/Stable;"

func (s *stitcher) constantField(object operand) (vm.Value, bool) {
	if !object.IsImm() {
		return 0, false
	}
	f := s.resolved().Field
	isStable := f.Class.Loader.Privileged && f.Class.File.HasAnnotation(f.Attributes, stable)
	settled := f.Flags.IsStatic() && f.Flags.IsFinal() && !s.isReassigned(f)
	if !settled && !isStable && !isTrustedFinal(f) {
		return 0, false
	}
	v := s.thread.Load(heap.Ref(object.Value()), uintptr(f.Offset), f.Type)
	if v == 0 && !settled { // it may not have been set yet
		return 0, false
	}
	if f.Type == bytecode.TReference && v != 0 {
		s.keep(v.Ref())
		if isStable && f.Descriptor[0] == '[' {
			s.stableArrays[v.Ref()] = true
		}
	}
	return v, true
}

func (s *stitcher) constantElement(of bytecode.BasicType) (vm.Value, bool) {
	index, array := s.at(0, itos), s.at(1, atos)
	if of != bytecode.TReference || !index.constant || !array.constant || !s.stableArrays[heap.Ref(array.bits)] {
		return 0, false
	}
	elements := heap.Elements[heap.Ref](s.vm.Memory, heap.Ref(array.bits))
	if index.bits >= int64(len(elements)) || elements[index.bits] == heap.Null {
		return 0, false
	}
	element := elements[index.bits]
	s.keep(element)
	return vm.Object(element), true
}

// isTrustedFinal reports whether an instance field is final in a class where not even reflection may change it.
func isTrustedFinal(f *meta.Field) bool {
	c := f.Class
	if !f.Flags.IsFinal() || f.Flags.IsStatic() {
		return false
	}
	// The VM itself sets a call site's target.
	inLibrary := c.Loader.Privileged && c.Name != "java/lang/invoke/CallSite" &&
		(strings.HasPrefix(c.Name, "java/lang/invoke/") || strings.HasPrefix(c.Name, "java/util/concurrent/atomic/"))
	return inLibrary || c.Hidden || c.Super != nil && c.Super.Name == "java/lang/Record"
}

// isReassigned reports whether a static final field can change after its class's initialiser. The standard streams
// can, and before Java 9 any method of a class could store to its final fields (JVMS §6.5, putstatic).
func (s *stitcher) isReassigned(f *meta.Field) bool {
	c := f.Class
	if c.File.Major >= classfile.Java9 {
		return c.Name == "java/lang/System" && f.Type == bytecode.TReference
	}
	class := s.engine.hot.class(c)
	if class.reassigned == nil {
		class.reassigned = map[string]bool{}
		for i := range c.Methods {
			code := c.File.Code(c.Methods[i].Member)
			for bci := 0; code != nil && c.Methods[i].Name != "<clinit>" && bci < len(code.Bytecode); {
				in := bytecode.Decode(code.Bytecode, bci)
				if bci = in.Next(); in.Op == bytecode.Putstatic {
					class.reassigned[c.File.Pool.Member(uint16(in.Index)).Name] = true
				}
			}
		}
	}
	return class.reassigned[f.Name]
}

func (s *stitcher) keep(object heap.Ref) {
	class := s.engine.hot.class(s.root.Class)
	if class.kept == nil {
		class.kept = map[heap.Ref]bool{}
	}
	if !class.kept[object] {
		class.kept[object] = true
		s.root.Class.Keep(s.vm.Memory, object)
	}
}
