package verify

import (
	"slices"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
)

// A mapFrame is an entry of the StackMapTable. Its slices are shared, and never written.
type mapFrame struct {
	bci int
	frame
}

// The first frame_type of each form of entry (JVMS §4.7.4).
const (
	sameLocalsOneItem         = 64
	reservedFrame             = 128
	sameLocalsOneItemExtended = 247
	sameFrameExtended         = 251 // those just below chop locals, and those just above append
	fullFrame                 = 255
)

// The tags of verification_type_info after those that equal their vtype.
const (
	itemObject        = 7
	itemUninitialized = 8
)

type mapReader struct {
	*verifier
	data []byte
}

// readStackMaps expands the StackMapTable, starting from the method's initial frame.
func (v *verifier) readStackMaps() {
	v.maps, v.mapTypes = v.maps[:0], append(v.mapTypes[:0], v.locals...)
	r := mapReader{v, v.file.Attribute(v.code.Attributes, "StackMapTable")}
	if len(r.data) == 0 {
		return
	}
	count := r.u2()
	v.reserve(min(count, len(r.data)))
	f := mapFrame{-1, frame{locals: v.mapTypes, thisUninitialized: v.thisUninitialized}}
	for ; count > 0 && v.err == nil; count-- {
		if r.next(&f); !v.isInstruction(f.bci) {
			v.fail("StackMapTable error: bad offset")
		}
		v.maps = append(v.maps, f)
	}
	if len(r.data) > 0 {
		r.bad("wrong attribute size")
	}
}

func (r *mapReader) bad(what string) {
	r.fatal = r.fatal || r.err == nil
	r.malformed("StackMapTable format error: %s", what)
}

func (r *mapReader) u1() int {
	if len(r.data) == 0 {
		r.bad("access beyond the end of attribute")
		return 0
	}
	b := r.data[0]
	r.data = r.data[1:]
	return int(b)
}

func (r *mapReader) u2() int { return r.u1()<<8 | r.u1() }

// header reads the frame_type of an entry, and how far its instruction is from that of the entry before.
func (r *mapReader) header() (form, distance int) {
	if form = r.u1(); form < reservedFrame {
		return form, 1 + form%sameLocalsOneItem
	}
	return form, 1 + r.u2()
}

// next turns f into the entry that follows it.
func (r *mapReader) next(f *mapFrame) {
	form, distance := r.header()
	f.bci += distance
	f.stack = nil
	switch {
	case form < sameLocalsOneItem, form == sameFrameExtended:
		return
	case form < reservedFrame, form == sameLocalsOneItemExtended:
		f.stack = r.types(nil, 1, r.code.MaxStack)
		f.thisUninitialized = f.thisUninitialized || slices.Contains(f.stack, uninitializedThis)
		return
	case form < sameLocalsOneItemExtended:
		r.bad("reserved frame type")
	case form < sameFrameExtended:
		f.locals, f.thisUninitialized = r.chop(f.locals, sameFrameExtended-form), false
	case form < fullFrame:
		f.locals = r.types(f.locals, form-sameFrameExtended, r.code.MaxLocals)
	default:
		f.locals = r.types(nil, r.u2(), r.code.MaxLocals)
		f.stack = r.types(nil, r.u2(), r.code.MaxStack)
		f.thisUninitialized = slices.Contains(f.stack, uninitializedThis)
	}
	f.thisUninitialized = f.thisUninitialized || slices.Contains(f.locals, uninitializedThis)
}

func (r *mapReader) chop(locals []vtype, values int) []vtype {
	for range values {
		n := len(locals) - 1
		if n < 0 {
			r.bad("bad chop")
			break
		}
		if locals[n].isSecond() {
			n--
		}
		locals = locals[:n]
	}
	return locals
}

// types returns the slots of prefix followed by those of so many values from the table.
func (r *mapReader) types(prefix []vtype, values, limit int) []vtype {
	start := len(r.mapTypes)
	r.mapTypes = append(r.mapTypes, prefix...)
	for ; values > 0 && r.err == nil; values-- {
		r.mapTypes = appendSlots(r.mapTypes, r.item())
	}
	if len(r.mapTypes)-start > limit {
		r.bad("bad type array size")
	}
	return r.mapTypes[start:]
}

func (r *mapReader) item() vtype {
	switch tag := r.u1(); {
	case tag < itemObject:
		return vtype(tag)
	case tag == itemObject:
		if index := uint16(r.u2()); r.pool.Tag(index) == classfile.TagClass {
			return r.classAt(index)
		}
		r.bad("bad class index")
	case tag == itemUninitialized:
		if bci := r.u2(); r.isInstruction(bci) && bytecode.Op(r.code.Bytecode[bci]) == bytecode.New {
			return sortUninitialized + vtype(bci)
		}
		r.bad("bad offset for Uninitialized")
	default:
		r.bad("bad verification type")
	}
	return top
}
