package flow

import (
	"cmp"
	"strconv"
	"strings"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
)

const (
	// maxDetail is how many steps of a chain such as a.b[i].c a message shows.
	maxDetail = 5
	// maxTerms bounds a message, since dup lets short code spell out a huge expression.
	maxTerms = 1000
)

// NullMessage returns the message (JEP 358) of a NullPointerException that the instruction at bci
// threw, in modified UTF-8. It is "" if that instruction throws none itself, as when the program
// constructed the exception.
func NullMessage(file *classfile.File, method *classfile.Member, bci int) string {
	code := file.Code(method)
	if code == nil || bci < 0 || bci >= len(code.Bytecode) {
		return ""
	}
	in := bytecode.Decode(code.Bytecode, bci)
	action := failedAction(&file.Pool, in)
	if action == "" {
		return ""
	}
	d := describer{file: file, method: method, code: code, origins: traceSources(&file.Pool, code, bci)}
	// The null is always the deepest operand.
	pops, _ := effect(&file.Pool, in)
	source, known := d.source(bci, pops-1)
	if !known {
		return action
	}
	cause := d.describe(bci, pops-1, maxDetail)
	switch {
	case cause == "":
		return action + ` because "` // HotSpot leaves the sentence unfinished too
	case source.Op.Info().Flags&bytecode.Invokes != 0:
		return action + ` because the return value of "` + cause + `" is null`
	}
	return action + ` because "` + cause + `" is null`
}

func failedAction(pool *classfile.Pool, in bytecode.Instruction) string {
	elements := [...]string{"int", "long", "float", "double", "object", "byte/boolean", "char", "short"}
	switch op := in.Op; {
	case op >= bytecode.Iaload && op <= bytecode.Saload:
		return "Cannot load from " + elements[op-bytecode.Iaload] + " array"
	case op >= bytecode.Iastore && op <= bytecode.Sastore:
		return "Cannot store to " + elements[op-bytecode.Iastore] + " array"
	}
	switch in.Op {
	case bytecode.Arraylength:
		return "Cannot read the array length"
	case bytecode.Athrow:
		return "Cannot throw exception"
	case bytecode.Monitorenter:
		return "Cannot enter synchronized block"
	case bytecode.Monitorexit:
		return "Cannot exit synchronized block"
	case bytecode.Getfield:
		return `Cannot read field "` + pool.Member(uint16(in.Index)).Name + `"`
	case bytecode.Putfield:
		return `Cannot assign field "` + pool.Member(uint16(in.Index)).Name + `"`
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokeinterface:
		if ref := pool.Member(uint16(in.Index)); ref.Name != "<init>" {
			return `Cannot invoke "` + methodName(ref) + `"`
		}
	}
	return ""
}

// A describer turns operands back into source expressions.
type describer struct {
	file    *classfile.File
	method  *classfile.Member
	code    *classfile.Code
	origins []origin
	terms   int
}

// source returns the one instruction that pushed the slot so far below the top of the stack at bci.
func (d *describer) source(bci, depth int) (in bytecode.Instruction, known bool) {
	o := d.origins[bci].stack.down(depth)
	if o == nil || o.source == manySources {
		return in, false
	}
	return bytecode.Decode(d.code.Bytecode, o.source), true
}

// describe returns the expression that a stack slot holds at bci, or "" if there is none to show.
func (d *describer) describe(bci, depth, detail int) string {
	in, known := d.source(bci, depth)
	if d.terms++; !known || detail == 0 || d.terms > maxTerms {
		return ""
	}
	ref := d.file.Pool.Member(uint16(in.Index))
	switch in.Op.General() {
	case bytecode.Iload, bytecode.Aload:
		return d.localName(in, in.Index >= 64 || d.origins[bci].stored>>in.Index&1 != 0)
	case bytecode.AconstNull:
		return "null"
	case bytecode.IconstM1, bytecode.Iconst0, bytecode.Iconst1, bytecode.Iconst2, bytecode.Iconst3, bytecode.Iconst4, bytecode.Iconst5:
		return strconv.Itoa(int(in.Op) - int(bytecode.Iconst0))
	case bytecode.Bipush, bytecode.Sipush:
		return strconv.Itoa(int(in.Value))
	case bytecode.Iaload, bytecode.Aaload:
		return cmp.Or(d.describe(in.BCI, 1, detail-1), "<array>") + "[" + cmp.Or(d.describe(in.BCI, 0, detail), "...") + "]"
	case bytecode.Getstatic:
		return className(ref.Class) + "." + ref.Name
	case bytecode.Getfield:
		if object := d.describe(in.BCI, 0, detail-1); object != "" {
			return object + "." + ref.Name
		}
		return ref.Name
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokestatic, bytecode.Invokeinterface:
		return methodName(ref)
	}
	return ""
}

// localName names the local that an instruction loads. Once stored to, a parameter is just a local.
func (d *describer) localName(load bytecode.Instruction, stored bool) string {
	for v := range d.file.LocalVariables(d.code) {
		if v.Slot == load.Index && v.Start <= load.BCI && load.BCI <= v.Start+v.Length {
			return v.Name
		}
	}
	if !stored {
		slot, number := 0, 0
		if !d.method.Flags.IsStatic() {
			if slot++; load.Index == 0 {
				return "this"
			}
		}
		for parameter := range classfile.Parameters(d.method.Descriptor) {
			slot, number = slot+classfile.Slots(parameter), number+1
			if load.Index < slot {
				return "<parameter" + strconv.Itoa(number) + ">"
			}
		}
	}
	return "<local" + strconv.Itoa(load.Index) + ">"
}

func className(name string) string {
	if name == "java/lang/Object" || name == "java/lang/String" {
		return strings.TrimPrefix(name, "java/lang/")
	}
	return strings.ReplaceAll(name, "/", ".")
}

func methodName(ref classfile.MemberRef) string {
	var parameters []string
	for parameter := range classfile.Parameters(ref.Descriptor) {
		name := classfile.SourceName(parameter)
		// HotSpot goes by the prefix here, and so shortens StringBuilder as well.
		if strings.HasPrefix(name, "java.lang.Object") || strings.HasPrefix(name, "java.lang.String") {
			name = strings.TrimPrefix(name, "java.lang.")
		}
		parameters = append(parameters, name)
	}
	return className(ref.Class) + "." + ref.Name + "(" + strings.Join(parameters, ", ") + ")"
}
