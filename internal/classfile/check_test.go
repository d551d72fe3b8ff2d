package classfile_test

import (
	"fmt"
	"strings"
	"testing"

	"jvm.example/jvm/internal/classfile"
	asm "jvm.example/jvm/internal/classfile/classasm"
)

func check(data []byte) error {
	file, err := classfile.Parse(data)
	if err != nil {
		return err
	}
	return file.Check(classfile.Java17, false)
}

// expect checks a class. Want is a part of the message, or "" if it must pass.
func expect(t *testing.T, label string, data []byte, want string) {
	t.Helper()
	if err := check(data); want == "" && err != nil || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
		t.Errorf("%s: got %v, want %q", label, err, want)
	}
}

func TestOnlyAWholeFileParses(t *testing.T) {
	data := sample().Bytes()
	expect(t, "whole", data, "")
	for n := range data {
		expect(t, fmt.Sprint(n, " bytes"), data[:n], "ClassFormatError: Truncated class file")
	}
	expect(t, "longer", append(data, 0), "Extra bytes at the end of class file p/T")
	expect(t, "text", []byte("not a class"), "Incompatible magic value 1852797984 in class file <Unknown>")
}

type formatCase struct {
	class asm.Class
	want  string
}

func formatCases() []formatCase {
	const (
		public, private, static = classfile.AccPublic, classfile.AccPrivate, classfile.AccStatic
		native, abstract, final = classfile.AccNative, classfile.AccAbstract, classfile.AccFinal
		anInterface             = classfile.AccInterface | abstract
	)
	one := func(flags classfile.Flags, name, descriptor string, attributes ...string) []asm.Member {
		return []asm.Member{{Flags: flags, Name: name, Descriptor: descriptor, Attributes: attributes}}
	}
	coded := func(flags classfile.Flags, name, descriptor string) []asm.Member {
		return []asm.Member{{Flags: flags, Name: name, Descriptor: descriptor, Code: "return"}}
	}
	having := func(attributes ...string) asm.Class {
		return asm.Class{Major: classfile.Java17, Attributes: attributes}
	}
	code := func(source string) asm.Class { return asm.Static(0, "(I)V", source) }
	many := make([]asm.Member, 100)
	for i := range many {
		many[i] = asm.Member{Name: fmt.Sprint("f", i%99), Descriptor: "I"}
	}
	return []formatCase{
		{asm.Class{Major: 44}, "invalid major version"},
		{asm.Class{Major: 62}, "more recent version of the Java Runtime (class file version 62.0)"},
		{asm.Class{Major: 55, Minor: 1}, ""},
		{asm.Class{Major: 56, Minor: 1}, "non-zero minor version"},
		{asm.Class{Major: 60, Minor: 65535}, "preview features that are unsupported"},
		{asm.Class{Major: 61, Minor: 65535}, "Preview features are not enabled"},

		{having("X utf8:abc\x00efghi"), "Illegal UTF8 string"},
		{having("X utf8:\xc1\x81"), "Illegal UTF8 string"},
		{asm.Class{Major: 47, Attributes: []string{"X utf8:\xc1\x81"}}, ""},
		{asm.Class{Major: 50, Attributes: []string{"X type:()V"}}, "does not support constant tag 16"},
		{having("X class:a//b"), "Illegal class name"},
		{having("X class:[V"), "Illegal class name"},
		{having("X field:A.f:()V"), `Field "f" in class T has illegal signature`},
		{having("X method:A.<clinit>:()V"), "Bad method name"},
		{having("X method:A.<init>:()I"), "illegal signature"},
		{having("X handle:1:method:A.m:()V"), "(not a field)"},
		{having("X handle:8:method:A.m:()V"), "Bad constructor name"},
		{having("X handle:10:method:A.m:()V"), "Bad method handle kind"},
		{having("X indy:0:m:()V"), "Missing BootstrapMethods"},
		{having("BootstrapMethods 0", "X condy:0:c:I"), "Short length on BootstrapMethods"},
		{having("BootstrapMethods 1 handle:6:method:A.m:()V 1 utf8:x"), "argument_index"},

		{asm.Class{Flags: final | abstract}, "Illegal class modifiers in class T: 0x410"},
		{asm.Class{Flags: classfile.AccInterface}, "Illegal class modifiers"},
		{asm.Class{Major: 49, Flags: classfile.AccInterface}, ""},
		{asm.Class{Major: 53, Flags: classfile.AccModule}, "NoClassDefFoundError"},
		{asm.Class{Flags: anInterface, Super: "java/lang/Number"}, "must have java.lang.Object as superclass"},
		{asm.Class{Interfaces: []string{"java/io/Serializable", "java/io/Serializable"}}, "Duplicate interface name"},

		{asm.Class{Fields: many}, `Duplicate field name "f0"`},
		{asm.Class{Fields: one(0, "a-b", "I")}, ""},
		{asm.Class{Major: 48, Fields: one(0, "a-b", "I")}, "Illegal field name"},
		{asm.Class{Major: 48, Fields: one(0, "é1", "I")}, ""},
		{asm.Class{Fields: one(0, "a", "La.b;")}, "illegal character in descriptor"},
		{asm.Class{Fields: one(0, "a", strings.Repeat("[", 256)+"I")}, "more than 255 dimensions"},
		{asm.Class{Fields: one(public|private, "a", "I")}, "Illegal field modifiers"},
		{asm.Class{Fields: one(static, "a", "J", "ConstantValue int:1")}, "Inconsistent constant value type"},
		{asm.Class{Fields: one(0, "a", "J", "ConstantValue int:1")}, ""},

		{asm.Class{Methods: one(native, "a<", "()V")}, "Illegal method name"},
		{asm.Class{Methods: one(native, "m", "(I")}, "illegal signature"},
		{asm.Class{Methods: one(native, "m", "("+strings.Repeat("J", 127)+")V")}, ""},
		{asm.Class{Methods: one(native, "m", "(I"+strings.Repeat("J", 127)+")V")}, "Too many arguments"},
		{asm.Class{Methods: one(0, "m", "()V")}, "Absent Code attribute"},
		{asm.Class{Methods: coded(abstract, "m", "()V")}, "Code attribute in native or abstract"},
		{asm.Class{Methods: one(abstract|classfile.AccStrict, "m", "()V")}, "illegal modifiers"},
		{asm.Class{Major: 61, Methods: one(abstract|classfile.AccStrict, "m", "()V")}, ""},
		{asm.Class{Flags: anInterface, Methods: coded(private, "m", "()V")}, ""},
		{asm.Class{Major: 51, Flags: anInterface, Methods: coded(public, "m", "()V")}, "illegal modifiers"},
		{asm.Class{Methods: coded(0, "<clinit>", "()V")}, "<clinit> is not static"},
		{asm.Class{Major: 50, Methods: coded(native, "<clinit>", "()V")}, ""},

		{code(".limits 0 0, return"), "Arguments can't fit into locals"},
		{code(".limits 0 1"), "Invalid method Code length 0"},
		{code(".catch @0 @2 @0, return"), "Illegal exception table range"},
		{code(".catch @0 @1 @1, return"), "Illegal exception table handler"},
		{code("return, .attribute LineNumberTable 1 1 1"), "Invalid pc in LineNumberTable"},
		{code("return, .attribute LocalVariableTable 1 0 1 utf8:x utf8:J 7"), "Invalid index 7 in LocalVariableTable"},
		{code("return" + strings.Repeat(", .attribute LocalVariableTable 1 0 1 utf8:x utf8:I 0", 2)), "Duplicated LocalVariableTable"},

		{having("SourceFile utf8:a", "SourceFile utf8:a"), "Multiple SourceFile attributes"},
		{having("Deprecated 0"), "attribute length"},
		{having("Signature class:A"), "Invalid Signature attribute"},
		{asm.Class{Major: 48, Attributes: []string{"Signature class:A"}}, ""},
		{having("InnerClasses 1 class:A class:A 0 0"), "both outer and inner"},
		{having("NestHost class:A", "NestMembers 0"), "Conflicting NestHost and NestMembers"},
		{having("NestMembers 0", "NestHost class:A"), "Conflicting NestMembers and NestHost"},
		{having("PermittedSubclasses 1 utf8:A"), "Permitted subclass class_info_index"},
		{having("Record 1 utf8:a utf8:V 0"), "illegal signature"},
	}
}

func TestCheckNamesEachFault(t *testing.T) {
	for i, c := range formatCases() {
		expect(t, fmt.Sprint("case ", i), c.class.Bytes(), c.want)
	}
}

func TestLenientCheckWaivesNamesButNotDescriptors(t *testing.T) {
	for descriptor, passes := range map[string]bool{"I": true, "V": false} {
		file := asm.Class{Name: "a;b", Fields: []asm.Member{{Name: "a.b", Descriptor: descriptor}}}.File()
		if err := file.CheckLeniently(classfile.Java17, false); (err == nil) != passes {
			t.Errorf("field of type %s: got %v", descriptor, err)
		}
	}
}
