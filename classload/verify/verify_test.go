package verify_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"jvm.example/jvm/classload/verify"
	"jvm.example/jvm/internal/classfile"
	asm "jvm.example/jvm/internal/classfile/classasm"
)

// expand spells out the abbreviations that keep the tables short.
var expand = strings.NewReplacer(
	"OBJECT", "java/lang/Object", "STRING", "java/lang/String", "THROWABLE", "java/lang/Throwable",
	"INIT", "invokespecial java/lang/Object.<init>:()V",
).Replace

// library is a small hierarchy: p/Base has the subclasses Left and Right.
func library() *loader {
	const protected = classfile.AccProtected | classfile.AccNative
	sources := []asm.Class{
		{Name: "java/lang/Object", Methods: []asm.Member{{Flags: protected, Name: "clone", Descriptor: "()Ljava/lang/Object;"}}},
		{Name: "java/lang/String"},
		{Name: "java/lang/Throwable"},
		{Name: "java/lang/Runnable", Flags: classfile.AccInterface | classfile.AccAbstract},
		{Name: "Left", Super: "p/Base", Flags: classfile.AccPublic},
		{Name: "Right", Super: "p/Base", Flags: classfile.AccPublic},
		{
			Name: "p/Base", Flags: classfile.AccPublic,
			Fields: []asm.Member{{Flags: classfile.AccProtected, Name: "n", Descriptor: "I"}},
			Methods: []asm.Member{
				{Flags: protected, Name: "m", Descriptor: "()V"},
				{Flags: classfile.AccProtected, Name: "<init>", Descriptor: "()V", Code: expand("aload_0, INIT, return")},
			},
		},
	}
	return newLoader(func(name string) ([]byte, bool) {
		i := slices.IndexFunc(sources, func(c asm.Class) bool { return c.Name == name })
		if i < 0 {
			return nil, false
		}
		return sources[i].Bytes(), true
	})
}

func verifyClass(t *testing.T, l *loader, source asm.Class) error {
	t.Helper()
	file := source.File()
	if err := file.Check(classfile.Java17, false); err != nil {
		t.Fatal(err)
	}
	return verify.Verify(file.Name, file, l)
}

// expect verifies a class. Want is a part of the message, or "" if it must pass.
func expect(t *testing.T, source asm.Class, want string) {
	t.Helper()
	err := verifyClass(t, library(), source)
	if want == "" && err != nil || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
		t.Errorf("version %d, %s\ngot %v\nwant %q", source.Major, source.Methods[0].Code, err, want)
	}
}

const badOperand = "Bad type on operand stack"

var bothVerifiers = []uint16{classfile.Java5, classfile.Java8}

var instructionCases = []struct{ descriptor, code, want string }{
	{"()V", "return", ""},
	{"()V", "pop, return", "underflow"},
	{"()V", ".limits 1 0, dconst_0, return", "overflow"},
	{"()V", ".limits 2 1, dconst_0, dstore_0, return", "Illegal local variable number"},
	{"()V", ".bytes 0xca", "Bad instruction"},
	{"()V", "return, .bytes 0x11 0", "Bad instruction"},
	{"()V", ".bytes 0xc4 0 0 0, return", "Bad instruction"},
	{"()V", "sipush 0, goto @1", "Illegal target"},
	{"(I)V", "iload_0, a: lookupswitch a 2 a 1 a", "Bad lookupswitch"},
	{"()V", "ldc utf8:x, return", "Illegal type at constant pool"},
	{"()V", "ldc long:1, return", "Illegal type at constant pool"},
	{"()V", "ldc2_w int:1, return", "Illegal type at constant pool"},
	{"(F)V", "iload_0, return", "Bad local variable type"},
	{"(F)V", "wide iinc 0 1, return", "Bad local variable type"},
	{"(J)V", "fconst_0, fstore_1, lload_0, return", "Bad local variable type"},
	{"(J)V", "fconst_0, fstore_0, aload_1, return", "Bad local variable type"},
	{"(JI)J", "lload_0, iload_2, lshl, lreturn", ""},
	{"(JI)J", "iload_2, lload_0, lshl, lreturn", badOperand},
	{"(JI)I", "iload_2, lload_0, dup2_x1, pop2, ireturn", ""},
	{"(JI)I", "lload_0, iload_2, dup_x2, ireturn", ""},
	{"(JI)V", "lload_0, iload_2, dup_x1, return", badOperand},
	{"(JI)V", "iload_2, lload_0, dup_x2, return", badOperand},
	{"(JI)V", "lload_0, iload_2, dup2, return", badOperand},
	{"(J)V", "lload_0, swap, return", badOperand},
	{"()I", "return", "expects a return value"},
	{"()V", "iconst_0, ireturn", "does not expect a return value"},
	{"()F", "iconst_0, ireturn", "Bad return type"},
	{"()I", "aconst_null, areturn", "Bad return type"},
	{"(LLeft;)Lp/Base;", "aload_0, areturn", ""},
	{"(LLeft;)LRight;", "aload_0, areturn", "Bad return type"},
	{"(LLeft;)Ljava/lang/Runnable;", "aload_0, areturn", ""},
	{"([[LLeft;)[Ljava/lang/Cloneable;", "aload_0, areturn", ""},
	{"([LLeft;)Ljava/lang/Runnable;", "aload_0, areturn", "Bad return type"},
	{"([B)[Z", "aload_0, areturn", "Bad return type"},
	{"([[I)I", "aload_0, iconst_0, aaload, iconst_0, iaload, ireturn", ""},
	{"([S)V", "aload_0, iconst_0, iconst_0, castore, return", badOperand},
	{"()LLeft;", "aconst_null, iconst_0, aaload, areturn", ""},
	{"(LOBJECT;)V", "aload_0, arraylength, return", badOperand},
	{"()V", "iconst_0, newarray 12, return", "Illegal primitive array type"},
	{"()V", "iconst_0, anewarray " + strings.Repeat("[", 255) + "I, return", "more than 255 dimensions"},
	{"()V", "multianewarray [[I 0, return", "Illegal dimension"},
	{"(LLeft;)V", "aload_0, athrow", badOperand},
	{"()V", "new OBJECT, dup, astore_0, INIT, aload_0, instanceof Left, return", ""},
	{"()V", "new OBJECT, checkcast Left, return", badOperand},
	{"()V", "new Left, INIT, return", "Call to wrong <init> method"},
	{"()V", "aconst_null, INIT, return", "Bad operand type when invoking <init>"},
	{"()V", "invokestatic OBJECT.<init>:()V, return", "Illegal call to internal method"},
	{"()V", "aconst_null, invokeinterface java/lang/Runnable.run:()V 2, return", "Inconsistent args count"},
	{"()V", "aconst_null, invokevirtual imethod:java/lang/Runnable.run:()V, return", "Illegal type at constant pool"},
	{"(LLeft;)V", "aload_0, invokespecial OBJECT.notify:()V, return", badOperand},
	{"(LLeft;)V", "aload_0, getfield Right.x:I, return", badOperand},
	{"()V", ".catch a b b Left, a: return, b: .frame / Left, return", "not a subclass of Throwable"},
	{"()V", ".catch @1 b b, sipush 0, return, b: .frame / THROWABLE, return", "ClassFormatError: Illegal exception table"},
}

func TestBothVerifiersApplyTheRuleOfEachInstruction(t *testing.T) {
	for _, c := range instructionCases {
		for _, major := range bothVerifiers {
			expect(t, asm.Static(major, expand(c.descriptor), expand(c.code)), c.want)
		}
	}
}

var stackMapCases = []struct{ code, want string }{
	{"nop", "falls through code end"},
	{"iload_0, ifeq a, a: .frame I /, return", ""},
	{"iload_0, ifeq a, a: return", "Expecting a stackmap frame at branch target 4"},
	{"goto a, a: .frame F /, return", "Type integer (current frame, locals[0]) is not assignable to float"},
	{"nop, .frame I / I, return", "stack size doesn't match"},
	{"nop, .frame /, iload_0, return", "Bad local variable type"},
	{"iload_0, .frame / top, pop, return", badOperand},
	{"new OBJECT, dup, monitorenter, monitorexit, return", ""},
	{"return, nop", "Expecting a stack map frame"},
	{"n: new OBJECT, a: .frame I / new:n, iload_0, ifeq a, INIT, return", ""},
	{"n: nop, .frame / new:n, return", "bad offset for Uninitialized"},
	{"sipush 0, return, .attribute StackMapTable 1 byte:1", "StackMapTable error: bad offset"},
	{"nop, return, .attribute StackMapTable 1 byte:250 1", ""},
	{"nop, return, .attribute StackMapTable 1 byte:249 1", "bad chop"},
	{"nop, return, .attribute StackMapTable 1 byte:200 1", "reserved frame type"},
	{"nop, return, .attribute StackMapTable 2 byte:1", "access beyond the end"},
	{".limits 0 1, nop, .frame J /, return", "bad type array size"},
	{".catch a b h, fconst_0, a: fstore_0, b: return, h: .frame I / THROWABLE, athrow", ""},
	{".catch a h h, fconst_0, a: fstore_0, return, h: .frame I / THROWABLE, athrow", "exception handler"},
	{"jsr s, s: .frame I / top, return", "Bad instruction"},
	{"sipush 0, return, .attribute LocalVariableTable 1 1 2 utf8:x utf8:I 0", "Illegal local variable table start_pc 1"},
}

func TestTypeCheckingHoldsCodeToItsStackMaps(t *testing.T) {
	for _, c := range stackMapCases {
		expect(t, asm.Static(classfile.Java8, "(I)V", expand(c.code)), c.want)
	}
}

var inferenceCases = []struct{ code, want string }{
	{"nop", "Falling off the end"},
	{"return, iadd", ""},
	{"return, iload 9", "Illegal local variable number"},
	{"iload_0, ifeq a, iconst_0, a: return", "Inconsistent stack height"},
	{"iconst_0, iload_0, ifeq a, i2f, a: return", "Mismatched stack types"},
	{"iload_0, ifeq a, fconst_0, fstore_0, a: iload_0, return", "Bad local variable type"},
	{"getstatic T.a:LLeft;, iload_0, ifeq a, checkcast Right, a: putstatic T.b:Lp/Base;, return", ""},
	{"getstatic T.a:LLeft;, iload_0, ifeq a, checkcast Right, a: putstatic T.a:LLeft;, return", badOperand},
	{"getstatic T.a:[LLeft;, iload_0, ifeq a, checkcast [LRight;, a: putstatic T.b:[Lp/Base;, return", ""},
	{"getstatic T.a:[I, iload_0, ifeq a, checkcast [F, a: arraylength, return", badOperand},
	{"new OBJECT, a: iload_0, ifeq a, INIT, return", ""},
	{"new OBJECT, dup, if_acmpeq a, a: return", badOperand},
	{"jsr s, iload_0, i2f, fstore_0, jsr s, fload_0, return, s: astore_1, ret 1", ""},
	{"jsr s, iload_0, return, s: astore_1, fconst_0, fstore_0, ret 1", "Bad local variable type"},
	{"jsr a, return, a: astore_1, jsr b, nop, b: pop, ret 1", ""},
	{"jsr a, aload_0, return, a: astore_1, jsr b, aconst_null, astore_0, jsr b, ret 1, b: astore_2, jsr c, ret 2, c: astore_3, ret 3", ""},
	{"ret 0", "does not contain return address"},
	{"jsr s, ret 1, s: astore_1, ret 1", "Illegal return from subroutine"},
	{"jsr s, return, s: astore_1, jsr s, ret 1", "Recursive call"},
	{"jsr s, return, s: astore_1, iload_0, ifeq a, ret 1, a: ret 1", "Multiple returns"},
	{"jsr s, return, s: astore_1, aload_1, ret 1", "Bad local variable type"},
	{"goto a, s: astore_1, ret 1, a: jsr s", "Falling off the end"},
	{"new OBJECT, astore_2, jsr s, aload_2, INIT, return, s: astore_1, ret 1", ""},
	{"new OBJECT, jsr s, INIT, return, s: astore_1, ret 1", badOperand},
}

func TestTypeInferenceMergesPathsAndFollowsSubroutines(t *testing.T) {
	for _, c := range inferenceCases {
		expect(t, asm.Static(classfile.Java5, "(I)V", expand(c.code)), c.want)
	}
}

func TestOnlyVersion50FailsOver(t *testing.T) {
	const code = "iload_0, ifeq a, a: return"
	expect(t, asm.Static(classfile.Java6, "(I)V", code), "")
	expect(t, asm.Static(classfile.Java7, "(I)V", code), "Expecting a stackmap frame")
	expect(t, asm.Static(classfile.Java6, "(I)V", code+", .attribute StackMapTable 9"), "StackMapTable format error")
}

func TestSubclassesKeepTheRulesOfConstructorsAndProtectedMembers(t *testing.T) {
	const super, protected = "invokespecial p/Base.<init>:()V", "Bad access to protected"
	for _, c := range []struct{ class, method, code, want string }{
		{"T", "<init>", "aload_0, " + super + ", return", ""},
		{"T", "<init>", "aconst_null, athrow", ""},
		{"T", "<init>", "return", "Constructor must call super()"},
		{"T", "<init>", "aload_0, INIT, return", "Bad <init> method call"},
		{"T", "<init>", "aload_0, iconst_0, putfield T.own:I, aload_0, " + super + ", return", ""},
		{"T", "<init>", "aload_0, iconst_0, putfield T.n:I, aload_0, " + super + ", return", badOperand},
		{"T", "<init>", ".catch a b h, a: aload_0, " + super + ", b: return, h: .frame / THROWABLE, return", "VerifyError"},
		{"T", "f", "aload_0, getfield p/Base.n:I, return", ""},
		{"T", "f", "aload_1, getfield p/Base.n:I, return", protected},
		{"T", "f", "aload_1, invokevirtual p/Base.m:()V, return", protected},
		{"T", "f", "new p/Base, " + super + ", return", protected},
		{"p/T", "f", "aload_1, getfield p/Base.n:I, new p/Base, " + super + ", return", ""},
		{"T", "f", "aload_1, invokevirtual OBJECT.clone:()LOBJECT;, return", protected},
		{"T", "f", "iconst_0, newarray 10, invokevirtual OBJECT.clone:()LOBJECT;, return", ""},
		{"T", "f", "aload_0, invokespecial OBJECT.notify:()V, return", ""},
		{"T", "f", "aload_0, invokespecial Left.m:()V, return", "VerifyError"},
	} {
		for _, major := range bothVerifiers {
			expect(t, asm.Class{
				Major: major, Name: c.class, Super: "p/Base",
				Fields:  []asm.Member{{Name: "own", Descriptor: "I"}},
				Methods: []asm.Member{{Name: c.method, Descriptor: "(LLeft;)V", Code: expand(c.code)}},
			}, c.want)
		}
	}
}

func TestClassesAreLoadedOnlyToDecideAssignability(t *testing.T) {
	for descriptor, want := range map[string][]string{
		"(LMissing;)LMissing;":            nil,
		"(LMissing;)LOBJECT;":             nil,
		"(LMissing;)Ljava/lang/Runnable;": {"java/lang/Runnable"},
		"([LLeft;)[Lp/Base;":              {"p/Base", "Left"},
	} {
		l := library()
		if err := verifyClass(t, l, asm.Static(0, expand(descriptor), "aload_0, areturn")); err != nil || !slices.Equal(l.asked, want) {
			t.Errorf("%s: loaded %v (%v), want %v", descriptor, l.asked, err, want)
		}
	}
}

func TestTheLoadersErrorPassesThrough(t *testing.T) {
	err := verifyClass(t, library(), asm.Static(classfile.Java6, "(LMissing;)LLeft;", "aload_0, areturn"))
	if !errors.Is(err, errMissing) {
		t.Errorf("got %v", err)
	}
}

func TestMethodsPastTheLimitsAreRefused(t *testing.T) {
	var branches, nest strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&branches, "goto a%d, a%[1]d: .frame /, ", i)
		fmt.Fprintf(&nest, "jsr a%d, a%[1]d: pop, ", i)
	}
	for _, major := range bothVerifiers {
		expect(t, asm.Static(major, "()V", branches.String()+"return"), "")
		expect(t, asm.Static(major, "()V", ".limits 1 65535, "+branches.String()+"return"), "too complex")
	}
	expect(t, asm.Static(classfile.Java5, "()V", nest.String()+"return"), "nested more than 64 deep")
}
