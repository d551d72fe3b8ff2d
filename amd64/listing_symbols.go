package amd64

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"golang.org/x/arch/x86/x86asm"

	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/internal/vm"
	"jvm.example/jvm/zerostack"
)

// symbols names registers by their roles, and numbers by what they stand for.
type symbols struct {
	roles     map[operand]string
	thread    map[int]string   // by offset from rthread
	frame     map[int]string   // by offset from rfp
	method    map[int]string   // by offset in a method's block
	constants map[int64]string // immediates
	places    map[int]string   // by offset from rbase
	tables    dispatchTables

	returnEntry uint64 // which stitched code stores in two halves

	// methodIn is the register that is known to hold a method's Addr at the instruction being spelt, or asm.None.
	methodIn operand
}

// Role is a register that has a name of its own in listings.
type Role struct {
	Name, Register, Holds string
	Stitched              bool // stitched code keeps the role too

	operand operand
}

// Roles returns the registers that listings name by their roles.
func Roles() []Role {
	roles := []Role{
		{Name: "bcp", Holds: "the current instruction's cell", operand: rbcp},
		{Name: "locals", Holds: "the address of local 0", operand: rlocals},
		{Name: "sp", Holds: "the top of the expression stack", Stitched: true, operand: rsp},
		{Name: "fp", Holds: "the frame", Stitched: true, operand: rfp},
		{Name: "base", Holds: "the start of the heap and the metadata", Stitched: true, operand: rbase},
		{Name: "thread", Holds: "the thread's block", Stitched: true, operand: rthread},
		{Name: "budget", Holds: "calls and loops left until the next tick", Stitched: true, operand: rbudget},
	}
	for i := range roles {
		roles[i].Register = strings.ToLower((x86asm.RAX + x86asm.Reg(roles[i].operand)).String())
	}
	return roles
}

func newSymbols(stitched bool) symbols {
	s := symbols{
		roles:     map[operand]string{},
		thread:    fieldNames(reflect.TypeFor[thread.Block](), "thread.", 0, map[int]string{}),
		frame:     fieldNames(reflect.TypeFor[zerostack.Fixed](), "frame.", zerostack.FixedOffset, map[int]string{}),
		method:    fieldNames(reflect.TypeFor[meta.MethodBlock](), "", 0, map[int]string{}),
		constants: map[int64]string{},
		places:    map[int]string{},
	}
	for _, role := range Roles() {
		if role.Stitched || !stitched {
			s.roles[role.operand] = role.Name
		}
	}
	return s
}

// fieldNames adds the names of a struct's fields by offset, and those of the structs in it.
func fieldNames(of reflect.Type, prefix string, offset int, names map[int]string) map[int]string {
	for f := range of.Fields() {
		switch at := offset + int(f.Offset); {
		case f.Anonymous:
			fieldNames(f.Type, prefix, at, names)
		case f.Type.Kind() == reflect.Struct:
			fieldNames(f.Type, prefix+f.Name+".", at, names)
		case f.IsExported():
			names[at] = prefix + f.Name
		}
	}
	return names
}

func interpreterSymbols(v *vm.VM, tables dispatchTables) symbols {
	s := newSymbols(false)
	s.tables, s.constants[int64(uintptr(v.Base()))] = tables, "heap_start"
	if booleans := v.Primitive(bytecode.TBoolean).Array(); booleans != nil {
		s.constants[int64(booleans.Addr)] = "boolean[]"
	}
	return s
}

// stitchedSymbols names what the code of a method can refer to, given the methods whose bytecode is in it.
func stitchedSymbols(e *Engine, root *meta.Method, inside map[*meta.Method]bool) symbols {
	s := newSymbols(true)
	s.returnEntry, s.constants[int64(int32(e.ReturnEntry()))] = uint64(e.ReturnEntry()), "return_entry"
	for c := range e.vm.Classes {
		class := c.Name
		if c.IsArray() {
			class = classfile.SourceName(class)
		}
		class = strconv.QuoteToGraphic(class[strings.LastIndexAny(class, "/.")+1:])
		class = class[1 : len(class)-1]
		s.constants[int64(c.Addr)], s.constants[int64(c.Mirror)] = class, class+".class"
		member := func(name string) string { return class + "." + strings.Trim(strconv.QuoteToGraphic(name), `"`) }
		for _, f := range c.Fields {
			if f.Flags.IsStatic() {
				s.places[int(c.Mirror)<<heap.RefShift+int(f.Offset)] = member(f.Name)
			}
		}
		for i := range c.Methods {
			m := &c.Methods[i]
			s.constants[int64(m.Addr)], s.places[int(m.Addr)+methodEntry] = member(m.Name), member(m.Name)+".Entry"
			if inside[m] {
				s.nameCells(e.vm, m, member(m.Name))
			}
		}
	}
	delete(s.constants, int64(heap.Null)) // the mirror of a class that is still being loaded
	for i := range root.Body().MaxLocals {
		s.frame[zerostack.ReturnOffset+int(root.LocalsSize)-i*slotSize] = fmt.Sprint("local", i)
	}
	return s
}

// nameCells names each instruction of a method, and the selectors that its interface calls look up.
func (s *symbols) nameCells(v *vm.VM, m *meta.Method, name string) {
	code, cells := m.Body().Bytecode, v.Cells(m)
	for bci := 0; bci < len(code); bci += bytecode.Length(code, bci) {
		s.constants[int64(m.Code)+int64(bci*bytecode.CellSize)] = fmt.Sprint(name, "@", bci)
		if bytecode.Forms().Steps(cells[bci].Op())[0].Action == bytecode.FastInvokeinterface {
			s.constants[int64(cells[bci+1])] = "selector"
		}
	}
}

// generalRegister returns the register of which r is all or the low half.
func generalRegister(r x86asm.Arg) (operand, bool) {
	switch r, _ := r.(x86asm.Reg); {
	case r >= x86asm.RAX && r <= x86asm.R15:
		return operand(r - x86asm.RAX), true
	case r >= x86asm.EAX && r <= x86asm.R15L:
		return operand(r - x86asm.EAX), true
	}
	return 0, false
}

func (s *symbols) register(r x86asm.Reg) string {
	name := strings.ToLower(r.String())
	number, general := generalRegister(r)
	switch role := s.roles[number]; {
	case general && role != "" && (r >= x86asm.RAX || number == rbudget):
		return role
	case general && role != "":
		return role + "32"
	case r >= x86asm.R8L && r <= x86asm.R15L:
		return strings.TrimSuffix(name, "l") + "d"
	case r >= x86asm.SPB && r <= x86asm.DIB:
		return strings.TrimSuffix(name, "b") + "l"
	case r >= x86asm.X0 && r <= x86asm.X15:
		return "xmm" + name[1:]
	}
	return name
}

func (s *symbols) immediate(in x86asm.Inst, value int64) string {
	if in.DataSize == 32 {
		value = int64(int32(value))
	}
	to, _ := in.Args[0].(x86asm.Mem)
	base, _ := generalRegister(to.Base)
	switch name := s.constants[value]; {
	case base == rthread && int32(to.Disp) == threadMessage.Value():
		return thread.Message(value).String()
	case base == rfp && s.returnEntry != 0 && int32(to.Disp)%slotSize != 0 && value == int64(s.returnEntry>>32):
		return "return_entry>>32"
	case name != "":
		return name
	case value > -1<<16 && value < 1<<24:
		return strconv.FormatInt(value, 10)
	}
	return fmt.Sprintf("%#x", value)
}

// localBias is what the interpreter takes off the address of a local, since its operand is biased.
const localBias = bytecode.LocalBias * slotSize

func (s *symbols) memory(in x86asm.Inst, m x86asm.Mem) string {
	base, _ := generalRegister(m.Base)
	index, indexed := generalRegister(m.Index)
	offset, text := int(int32(m.Disp)), s.register(m.Base)
	if indexed {
		if text += "+" + s.register(m.Index); m.Scale > 1 {
			text += "*" + strconv.Itoa(int(m.Scale))
		}
	}
	var name string
	switch {
	case base == rthread && !indexed:
		name = s.thread[offset]
	case base == rfp && !indexed && (in.Op != x86asm.LEA || offset > zerostack.ReturnOffset):
		name = s.frame[offset]
	case base == rbase && !indexed:
		if name = s.places[offset]; offset >= heap.CardsStart && offset < heap.MetadataStart {
			name = "card"
		}
	case base == rbase && in.Op == x86asm.JMP && m.Scale == 8:
		return s.table(offset-int(s.tables)) + "+" + s.register(m.Index) + "*8"
	case base == rbase && offset == heap.CardsStart:
		return "cards+" + s.register(m.Index)
	case base == rbase && m.Scale == 1 && s.method[offset] != "" && (index == s.methodIn || in.Op == x86asm.CALL || in.Op == x86asm.JMP):
		return "method." + s.method[offset]
	case base == rlocals && s.roles[base] != "" && offset <= -localBias:
		text, offset = text+"-bias", offset+localBias
	}
	switch {
	case name != "":
		return name
	case offset == 0:
		return text
	}
	return fmt.Sprintf("%s%+d", text, offset)
}

// table names an offset from the first dispatch table. After a call the index has the state in it, and a bias.
func (s *symbols) table(offset int) string {
	if offset < 0 {
		return "tables-bias"
	}
	if state := tosState(offset / tableSize); state != direct {
		return state.String() + "_table"
	}
	return "direct_table"
}

// follow notes which register an instruction has loaded a method into.
func (s *symbols) follow(in x86asm.Inst) {
	to, general := generalRegister(in.Args[0])
	from, _ := in.Args[1].(x86asm.Mem)
	switch base, _ := generalRegister(from.Base); {
	case general && in.Op == x86asm.MOV && base == rfp && int(int32(from.Disp)) == zerostack.MethodOffset:
		s.methodIn = to
	case in.Op == x86asm.JMP || general && to == s.methodIn && in.Op != x86asm.PUSH:
		s.methodIn = asm.None
	}
}
