package flow_test

import (
	"slices"
	"testing"

	"jvm.example/jvm/internal/bytecode/flow"
	"jvm.example/jvm/internal/classfile"
	asm "jvm.example/jvm/internal/classfile/classasm"
)

// analyze returns the analysis of a static method with four locals, and its labels.
func analyze(descriptor, code string) (*flow.Analysis, map[string]int) {
	file := asm.Static(classfile.Java5, descriptor, ".limits 8 4, "+code).File()
	return flow.Analyze(file, &file.Methods[0]), asm.Labels(code)
}

func TestKindsFollowTheCode(t *testing.T) {
	for _, c := range []struct{ descriptor, code, want string }{
		{"(ZJ[I)V", "here: return", "IJ-A"},
		{"(J)V", "fconst_0, fstore_1, here: return", "-F--"},
		{"(ID)V", "iload_0, dload_1, dup2_x1, here: return", "ID--D-ID-"},
		{"(I)V", "iload_0, ifeq here, fconst_0, fstore_0, here: return", "----"},
		{"()V", "new T, ldc2_w long:1, ldc float:1, invokestatic T.g:(F)D, here: return", "----AJ-D-"},
		{"(I)V", ".catch a b here, a: lconst_0, lstore_1, b: return, here: athrow", "I---A"},
		{"()V", "jsr s, return, s: dup, astore_2, here: pop, ret 2", "--R-R"},
		{"()V", "jsr a, here: return, a: astore_1, jsr b, aconst_null, astore_0, jsr b, ret 1, b: astore_2, jsr c, ret 2, c: astore_3, ret 3", "ARRR"},
		{"()V", "return, here: nop", ""},
	} {
		analysis, labels := analyze(c.descriptor, c.code)
		if got := string(analysis.Kinds(labels["here"])); got != c.want {
			t.Errorf("%s: got %q, want %q", c.code, got, c.want)
		}
	}
}

func TestDeadLocalsAreRootsUntilDropped(t *testing.T) {
	analysis, labels := analyze("(LT;LT;)V", "here: aload_1, return")
	for _, want := range [][]int{{0, 1}, {1}} {
		var got []int
		if analysis.Roots(labels["here"], nil, func(i int) { got = append(got, i) }); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		analysis.DropDead()
	}
}

func TestRootsAreTheLiveReferences(t *testing.T) {
	const twoCallers = "jsr s, first: aload_0, pop, iconst_0, istore_0, jsr s, second: iload_0, return, s: astore_3, here: ret 3"
	for _, c := range []struct {
		name, code, returnsTo string
		want                  []int
	}{
		{"unused locals are dead", "here: aload_1, return", "", []int{1}},
		{"the stack is always live", "iconst_0, new T, here: return", "", []int{5}},
		{"a store kills", "here: aconst_null, astore_0, aload_0, return", "", nil},
		{"a loop keeps alive", "top: aload_0, pop, here: goto top", "", []int{0}},
		{"a handler keeps alive", ".catch a b h, here: nop, a: aconst_null, astore_1, b: return, h: aload_1, athrow", "", []int{1}},
		{"a handler that is past does not", ".catch a here h, a: nop, here: return, h: aload_1, athrow", "", nil},
		{"a subroutine keeps its caller's reference", twoCallers, "first", []int{0}},
		{"a subroutine leaves its caller's int", twoCallers, "second", nil},
	} {
		analysis, labels := analyze("(LT;LT;)V", c.code)
		analysis.DropDead()
		for range 2 { // the second answer may be a remembered one
			var got []int
			analysis.Roots(labels["here"], func(int) uint64 { return uint64(labels[c.returnsTo]) }, func(i int) { got = append(got, i) })
			if !slices.Equal(got, c.want) {
				t.Errorf("%s: got %v, want %v", c.name, got, c.want)
			}
		}
	}
}

func TestNullMessagesNameTheActionAndTheCause(t *testing.T) {
	const length, read = "Cannot read the array length", `Cannot read field "n"`
	for _, c := range []struct{ code, want string }{
		{"aload_2, here: arraylength", length + ` because "<parameter2>" is null`},
		{"aconst_null, astore_2, aload_2, here: arraylength", length + ` because "<local2>" is null`},
		{"aload_2, here: arraylength, .attribute LocalVariableTable 1 0 2 utf8:rows utf8:[[I 2", length + ` because "rows" is null`},
		{"aconst_null, checkcast [I, dup, here: arraylength", length + ` because "null" is null`},
		{"aload_2, aload_2, ifnull here, pop, aconst_null, here: arraylength", length},
		{"aload_2, sipush 300, aaload, iconst_0, lconst_0, l2i, here: iastore", `Cannot store to int array because "<parameter2>[300]" is null`},
		{"aload_2, lload_0, l2i, aaload, here: monitorexit", `Cannot exit synchronized block because "<parameter2>[...]" is null`},
		{"getstatic a/B.c:LT;, dconst_0, here: putfield T.d:D", `Cannot assign field "d" because "a.B.c" is null`},
		{
			"getstatic T.a:LT;, getfield T.b:LT;, getfield T.c:LT;, getfield T.d:LT;, getfield T.e:LT;, getfield T.f:LT;, here: getfield T.n:I",
			read + ` because "b.c.d.e.f" is null`,
		},
		{"invokestatic T.g:()LT;, getfield T.next:LT;, here: getfield T.n:I", read + ` because "T.g().next" is null`},
		{
			"invokestatic T.g:()Ljava/lang/String;, lconst_0, aconst_null, here: invokevirtual java/lang/String.h:(J[Ljava/lang/StringBuilder;)V",
			`Cannot invoke "String.h(long, StringBuilder[])" because the return value of "T.g()" is null`,
		},
		{"new T, here: invokespecial T.<init>:()V", ""},
		{"here: invokestatic T.g:()V", ""},
	} {
		file := asm.Static(classfile.Java5, "(J[[I)V", c.code+", return").File()
		if got := flow.NullMessage(file, &file.Methods[0], asm.Labels(c.code)["here"]); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.code, got, c.want)
		}
	}
}
