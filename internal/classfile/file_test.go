package classfile_test

import (
	"reflect"
	"slices"
	"testing"

	"jvm.example/jvm/internal/classfile"
	asm "jvm.example/jvm/internal/classfile/classasm"
)

// sample has one of nearly everything.
func sample() asm.Class {
	constant := func(descriptor, value string) asm.Member {
		return asm.Member{Flags: classfile.AccStatic, Name: "c", Descriptor: descriptor, Attributes: []string{"ConstantValue " + value}}
	}
	return asm.Class{
		Major: classfile.Java17, Name: "p/T", Interfaces: []string{"I", "J"},
		Fields: []asm.Member{
			constant("I", "int:-7"), constant("J", "long:-0x100000002"), constant("F", "float:1.5"),
			constant("D", "double:-2.25"), constant("Ljava/lang/String;", "string:text"),
		},
		Methods: []asm.Member{{
			Name: "m", Descriptor: "(J)V",
			Attributes: []string{
				"Exceptions 1 class:E", "MethodParameters byte:1 utf8:x 16", "Signature utf8:generic",
				"RuntimeVisibleAnnotations 2 utf8:LA; 1 utf8:v byte:0x5b 1 byte:0x40 utf8:LNested; 1 utf8:v byte:0x65 1 1 utf8:LB; 0",
			},
			Code: ".limits 2 3, .catch a b b E, a: nop, invokedynamic indy:0:run:()V, b: return," +
				".attribute LineNumberTable 1 6 20, .attribute LineNumberTable 1 1 10, .attribute LocalVariableTable 1 1 5 utf8:x utf8:J 1",
		}},
		Attributes: []string{
			"SourceFile utf8:T.java", "NestHost class:Host", "PermittedSubclasses 1 class:Sub", "Record 1 utf8:r utf8:I 1 utf8:Signature 0 2 utf8:TX;",
			"InnerClasses 1 class:p/T 0 utf8:Simple 8", "EnclosingMethod class:Host nat:outer:()V",
			"BootstrapMethods 1 handle:6:method:B.link:()V 1 type:(I)V",
		},
	}
}

func TestAccessorsReadWhatWasWritten(t *testing.T) {
	f := sample().File()
	pool, method := &f.Pool, &f.Methods[0]
	code, inner, bootstrap := f.Code(method), f.InnerClasses()[0], f.BootstrapMethods()[0]
	value := func(field int) uint16 { return f.ConstantValue(&f.Fields[field]) }
	host, outer, _ := f.EnclosingMethod()
	kind, linker := pool.MethodHandle(bootstrap.Method)
	_, site, _ := pool.Dynamic(uint16(code.Bytecode[3]))
	for _, c := range []struct{ got, want []any }{
		{[]any{f.Name, f.Super, f.Interfaces, f.SourceFile()}, []any{"p/T", "java/lang/Object", []string{"I", "J"}, "T.java"}},
		{[]any{pool.Int(value(0)), pool.Long(value(1)), pool.Float(value(2))}, []any{int32(-7), int64(-0x100000002), float32(1.5)}},
		{[]any{pool.Double(value(3)), pool.String(value(4))}, []any{-2.25, "text"}},
		{[]any{pool.Tag(value(1) + 1), pool.Tag(9999), pool.Class(value(0))}, []any{classfile.TagInvalid, classfile.TagInvalid, ""}},
		{[]any{code.MaxStack, code.MaxLocals, code.Handlers[0].End, pool.Class(code.Handlers[0].CatchType)}, []any{2, 3, uint16(6), "E"}},
		{[]any{f.Line(code, 0), f.Line(code, 1), f.Line(code, 5), f.Line(code, 6)}, []any{-1, 10, 10, 20}},
		{[]any{f.LocalName(code, 1, 0), f.LocalName(code, 1, 5), f.LocalName(code, 1, 6)}, []any{"", "x", ""}},
		{[]any{pool.Class(f.Exceptions(method)[0]), f.MethodParameters(method)[0].Flags, f.Signature(method.Attributes)}, []any{"E", classfile.AccFinal, "generic"}},
		{[]any{f.HasAnnotation(method.Attributes, "LB;"), f.HasAnnotation(method.Attributes, "LNested;")}, []any{true, false}},
		{[]any{pool.Class(f.NestHost()), f.NestMembers() == nil, pool.Class(f.PermittedSubclasses()[0])}, []any{"Host", true, "Sub"}},
		{[]any{f.Record()[0].Name, f.Signature(f.Record()[0].Attributes)}, []any{"r", "TX;"}},
		{[]any{inner.Inner, inner.Name, inner.Flags, pool.Class(host), outer}, []any{f.ThisIndex, "Simple", classfile.AccStatic, "Host", "outer"}},
		{[]any{int(kind), pool.Member(linker).Name, pool.MethodType(bootstrap.Arguments[0]), site}, []any{classfile.RefInvokeStatic, "link", "(I)V", "run"}},
	} {
		if !reflect.DeepEqual(c.got, c.want) {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
}

func TestParsingAllocatesOnlyTheTables(t *testing.T) {
	data := sample().Bytes()
	if n := testing.AllocsPerRun(10, func() { _, _ = classfile.Parse(data) }); n > 5 {
		t.Errorf("%v allocations", n)
	}
}

func TestDescriptorsSplitIntoTypes(t *testing.T) {
	const descriptor = "(J[[DLa)b;Z)[Lc/D;"
	if got := slices.Collect(classfile.Parameters(descriptor)); !slices.Equal(got, []string{"J", "[[D", "La)b;", "Z"}) {
		t.Errorf("parameters %v", got)
	}
	if slots, result := classfile.ParameterSlots(descriptor), classfile.SourceName(classfile.ReturnType(descriptor)); slots != 5 || result != "c.D[]" {
		t.Errorf("%d slots, result %s", slots, result)
	}
}

func TestModifiedUTF8ConvertsBothWays(t *testing.T) {
	for text, units := range map[string][]uint16{
		"a\xc0\x80":                {'a', 0},
		"é€":                       {0xe9, 0x20ac},
		"\xed\xa0\xbd\xed\xb8\x80": {0xd83d, 0xde00},
	} {
		if got := classfile.DecodeUTF16(text); !slices.Equal(got, units) || classfile.EncodeUTF16(units) != text {
			t.Errorf("%q decodes to %x", text, got)
		}
	}
}

// FuzzParse checks that no input panics the parser, the checks or the accessors, and that what
// passes the checks has the parts that the VM relies on.
func FuzzParse(f *testing.F) {
	f.Add(sample().Bytes())
	for _, c := range formatCases() {
		f.Add(c.class.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := classfile.Parse(data)
		if err != nil {
			return
		}
		wellFormed := file.Check(classfile.Java17, true) == nil
		file.InnerClasses()
		file.Record()
		file.BootstrapMethods()
		for i := range file.Methods {
			m := &file.Methods[i]
			file.MethodParameters(m)
			file.HasAnnotation(m.Attributes, "LA;")
			code := file.Code(m)
			if code != nil {
				file.Line(code, 0)
				file.LocalName(code, 0, 0)
			}
			if wellFormed && !m.Flags.IsNative() && !m.Flags.IsAbstract() && (code == nil || code.MaxLocals < classfile.ParameterSlots(m.Descriptor)) {
				t.Errorf("%s%s has no code that holds its parameters", m.Name, m.Descriptor)
			}
		}
	})
}
