package classfile

import "iter"

// Code is the Code attribute of a method (JVMS §4.7.3).
type Code struct {
	MaxStack, MaxLocals int
	Bytecode            []byte
	Handlers            []Handler
	Attributes          Attributes
}

// Handler is a row of an exception table. It covers Start up to but not including End.
// CatchType is a pool index, or 0 to catch everything.
type Handler struct {
	Start, End, Target, CatchType uint16
}

// Covers reports whether the instruction at bci is in the handler's range.
func (h Handler) Covers(bci int) bool { return int(h.Start) <= bci && bci < int(h.End) }

// Code decodes a method's Code attribute afresh. It returns nil if there is none that is whole.
func (f *File) Code(m *Member) *Code {
	// Small enough to inline, so that the Code can live on the caller's stack.
	var code Code
	if !f.readCode(m, &code) {
		return nil
	}
	return &code
}

func (f *File) readCode(m *Member, code *Code) bool {
	r := f.open(m.Attributes, "Code")
	code.read(&r)
	return !r.short
}

func (c *Code) read(r *reader) {
	c.MaxStack, c.MaxLocals = int(r.u2()), int(r.u2())
	c.Bytecode = r.bytes(int(r.u4()))
	c.Handlers = table(r, 8, func() Handler { return Handler{r.u2(), r.u2(), r.u2(), r.u2()} })
	c.Attributes = r.attributes()
}

// LineNumber says that the code of a source line begins at Start.
type LineNumber struct {
	Start, Line int
}

// LineNumbers yields the rows of all the LineNumberTable attributes, in the order of the file.
func (f *File) LineNumbers(code *Code) iter.Seq[LineNumber] {
	return rows(f, code, "LineNumberTable", 4, func(r *reader) LineNumber {
		return LineNumber{int(r.u2()), int(r.u2())}
	})
}

// Line returns the source line of the instruction at bci, or -1 if the class does not say.
func (f *File) Line(code *Code, bci int) int {
	best := LineNumber{Line: -1}
	for row := range f.LineNumbers(code) {
		if row.Start == bci {
			return row.Line
		}
		if row.Start < bci && row.Start >= best.Start {
			best = row
		}
	}
	return best.Line
}

// LocalVariable is a row of a LocalVariableTable.
type LocalVariable struct {
	Start, Length    int
	Name, Descriptor string
	Slot             int
}

// LocalVariables yields the rows of all the LocalVariableTable attributes.
func (f *File) LocalVariables(code *Code) iter.Seq[LocalVariable] {
	return rows(f, code, "LocalVariableTable", 10, func(r *reader) LocalVariable {
		return LocalVariable{int(r.u2()), int(r.u2()), f.Pool.Utf8(r.u2()), f.Pool.Utf8(r.u2()), int(r.u2())}
	})
}

// LocalName returns the name that a local variable has at bci, or "" if the class does not say.
func (f *File) LocalName(code *Code, slot, bci int) string {
	for v := range f.LocalVariables(code) {
		if v.Slot == slot && v.Start <= bci && bci < v.Start+v.Length {
			return v.Name
		}
	}
	return ""
}

// rows yields the rows of a table that may be spread over several attributes of one name.
func rows[T any](f *File, code *Code, name string, size int, read func(*reader) T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for index, body := range code.Attributes.all {
			if f.Pool.Utf8(index) != name {
				continue
			}
			r := reader{data: body}
			for range r.count(size) {
				if !yield(read(&r)) {
					return
				}
			}
		}
	}
}
