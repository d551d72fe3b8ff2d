package bytecode_test

import (
	"slices"
	"testing"

	"jvm.example/jvm/internal/bytecode"
	asm "jvm.example/jvm/internal/classfile/classasm"
)

func assemble(source string) []byte {
	file := asm.Static(0, "()V", source).File()
	return file.Code(&file.Methods[0]).Bytecode
}

func TestDecodeReadsEachOperandFormat(t *testing.T) {
	for source, want := range map[string]bytecode.Instruction{
		"iadd":                 {Op: bytecode.Iadd, Length: 1},
		"bipush -2":            {Op: bytecode.Bipush, Length: 2, Value: -2},
		"sipush -300":          {Op: bytecode.Sipush, Length: 3, Value: -300},
		"dload_3":              {Op: bytecode.Dload3, Length: 1, Index: 3},
		"astore_1":             {Op: bytecode.Astore1, Length: 1, Index: 1},
		"ldc 200":              {Op: bytecode.Ldc, Length: 2, Index: 200},
		"ldc_w 40000":          {Op: bytecode.LdcW, Length: 3, Index: 40000},
		"iinc 200 -1":          {Op: bytecode.Iinc, Length: 3, Index: 200, Value: -1},
		"wide iinc 300 -400":   {Op: bytecode.Iinc, Length: 6, Wide: true, Index: 300, Value: -400},
		"wide ret 300":         {Op: bytecode.Ret, Length: 4, Wide: true, Index: 300},
		"newarray 10":          {Op: bytecode.Newarray, Length: 2, Value: 10},
		".bytes 0xc5 1 2 255":  {Op: bytecode.Multianewarray, Length: 4, Index: 258, Value: 255},
		"goto @0":              {Op: bytecode.Goto, Length: 3},
		"goto_w @40000":        {Op: bytecode.GotoW, Length: 5, Target: 40000},
		"tableswitch @0 1 @0":  {Op: bytecode.Tableswitch, Length: 19},
		"lookupswitch @0 1 @0": {Op: bytecode.Lookupswitch, Length: 19},
	} {
		want.BCI = 1
		code := assemble("nop, " + source)
		if got := bytecode.Decode(code, 1); got != want || bytecode.Length(code, 1) != want.Length {
			t.Errorf("%s: got %+v, want %+v", source, got, want)
		}
		if want.Length > 1 && bytecode.Length(code[:len(code)-1], 1) != 0 {
			t.Errorf("%s: has a length when cut short", source)
		}
	}
}

func TestSwitchesAreReadAtEveryAlignment(t *testing.T) {
	for _, padding := range []string{"", "nop,", "nop, nop,", "nop, nop, nop,"} {
		for _, source := range []string{"tableswitch @9 2147483646 @0 @70", "lookupswitch @9 2147483646 @0 2147483647 @70"} {
			code, bci := assemble(padding+source), asm.Labels(padding + "here:")["here"]
			s := bytecode.DecodeSwitch(code, bci)
			targets := slices.Collect(bytecode.Decode(code, bci).Targets(code))
			if s.Len() != 2 || s.Key(0) != 2147483646 || s.Key(1) != 2147483647 || !slices.Equal(targets, []int{0, 70, 9}) {
				t.Errorf("%s%s: %d cases, targets %v", padding, source, s.Len(), targets)
			}
		}
	}
}

func TestGeneralUndoesShortAndWideSpellings(t *testing.T) {
	for op, want := range map[bytecode.Op]bytecode.Op{
		bytecode.Iload0: bytecode.Iload, bytecode.Aload3: bytecode.Aload, bytecode.Lstore2: bytecode.Lstore, bytecode.Iaload: bytecode.Iaload,
		bytecode.LdcW: bytecode.Ldc, bytecode.Ldc2W: bytecode.Ldc2W, bytecode.GotoW: bytecode.Goto, bytecode.JsrW: bytecode.Jsr,
	} {
		if got := op.General(); got != want {
			t.Errorf("%v: got %v, want %v", op, got, want)
		}
	}
}

func TestShufflesMoveSlots(t *testing.T) {
	for op, want := range map[bytecode.Op]string{
		bytecode.Pop: "abc", bytecode.Pop2: "ab", bytecode.Dup: "abcdd", bytecode.DupX1: "abdcd", bytecode.DupX2: "adbcd",
		bytecode.Dup2: "abcdcd", bytecode.Dup2X1: "acdbcd", bytecode.Dup2X2: "cdabcd", bytecode.Swap: "abdc",
	} {
		if got := string(bytecode.ApplyShuffle(op, []byte("abcd"))); got != want {
			t.Errorf("%v: got %s, want %s", op, got, want)
		}
	}
}
