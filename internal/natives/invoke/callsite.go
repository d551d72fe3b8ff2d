package invoke

import (
	"sync/atomic"

	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

// siteTarget is CallSite.target, seen as the bits of a reference so that it can be stored atomically.
var siteTarget = &vm.Field[int32]{Class: "java/lang/invoke/CallSite", Name: "target"}

func setCallSiteTarget(t *vm.Thread, site, target heap.Ref) error {
	atomic.StoreInt32(siteTarget.At(t, site), int32(target))
	t.MarkCard(site, 0)
	return nil
}

// copyOutBootstrapArguments serves a bootstrap method that pulls its static arguments, from start up to end.
// IndexInfo holds their count, and the index of the dynamic entry in the caller's constant pool.
func copyOutBootstrapArguments(t *vm.Thread, caller, indexInfo heap.Ref, start, end int32, buffer heap.Ref, position int32,
	resolve bool, ifNotAvailable heap.Ref,
) error {
	c, info := t.ClassOfMirror(caller), heap.Elements[int32](t.Memory, indexInfo)
	if len(info) < 2 || !isDynamic(c.File.Pool.Tag(uint16(info[1]))) {
		return meta.Throw(meta.InternalError, "bad index info (1)")
	}
	bootstrap, _, _ := c.File.Pool.Dynamic(uint16(info[1]))
	indexes := c.BootstrapMethod(bootstrap).Arguments
	if start < 0 || start > end || int(end) > len(indexes) || position < 0 || end-start > t.Length(buffer)-position {
		return meta.Throw(meta.LinkageError, "bad BSM argument access")
	}
	for i, index := range indexes[start:end] {
		argument := ifNotAvailable
		if resolve || c.Resolved(index) != nil && c.Resolved(index).Err == nil {
			var err error
			if argument, err = t.BoxedConstant(c, index); err != nil {
				return err
			}
		}
		t.StoreElement(buffer, int(position)+i, argument)
	}
	return nil
}

func isDynamic(tag classfile.Tag) bool {
	return tag == classfile.TagDynamic || tag == classfile.TagInvokeDynamic
}
