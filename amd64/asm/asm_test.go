package asm

import (
	"slices"
	"testing"

	"golang.org/x/arch/x86/x86asm"
)

// disassemble links what emit adds, and decodes all of it.
func disassemble(t *testing.T, emit func(a *Assembler)) []string {
	t.Helper()
	var a Assembler
	emit(&a)
	code := make([]byte, a.Size())
	a.Link(code, 0)
	var lines []string
	for pc := 0; pc < len(code); {
		inst, err := x86asm.Decode(code[pc:], 64)
		if err != nil {
			t.Fatalf("% x: %v", code[pc:], err)
		}
		lines = append(lines, x86asm.IntelSyntax(inst, uint64(0x1000+pc), nil))
		pc += inst.Len
	}
	return lines
}

func TestInstructionsDecodeToWhatWasMeant(t *testing.T) {
	const xmm9 = XMM0 + 9
	for want, emit := range map[string]func(a *Assembler){
		"mov eax, r9d":                          func(a *Assembler) { a.Mov(L, RAX, R9) },
		"mov r13, qword ptr [rbp]":              func(a *Assembler) { a.Mov(Q, R13, Mem(RBP, 0)) },
		"mov eax, dword ptr [r13]":              func(a *Assembler) { a.Mov(L, RAX, Mem(R13, 0)) },
		"mov eax, dword ptr [r12]":              func(a *Assembler) { a.Mov(L, RAX, Mem(R12, 0)) },
		"mov qword ptr [rsp-0x8], rdi":          func(a *Assembler) { a.Mov(Q, Mem(RSP, 8).Plus(-16), RDI) },
		"mov byte ptr [r12+8*r9+0x1000], sil":   func(a *Assembler) { a.Mov(B, Indexed(R12, R9, 3, 4096), RSI) },
		"mov word ptr [rax+2*rcx+0x10], 0x7":    func(a *Assembler) { a.Mov(W, Indexed(RAX, RCX, 1, 16), Imm(7)) },
		"mov r8d, 0x5":                          func(a *Assembler) { a.Mov(Q, R8, Imm(5)) },
		"mov rdx, -0x2":                         func(a *Assembler) { a.MovConstant(RDX, -2) },
		"mov r10, 0x123456789a":                 func(a *Assembler) { a.MovConstant(R10, 0x123456789a) },
		"movzx eax, dil":                        func(a *Assembler) { a.Movzx(B, RAX, RDI) },
		"movsx ebx, word ptr [r13+0x2]":         func(a *Assembler) { a.Movsx(W, RBX, Mem(R13, 2)) },
		"movsxd rdx, ecx":                       func(a *Assembler) { a.Movsx(L, RDX, RCX) },
		"lea r14, ptr [rbp+r14+0x8]":            func(a *Assembler) { a.Lea(Q, R14, Indexed(RBP, R14, 0, 8)) },
		"add r13, 0xc":                          func(a *Assembler) { a.Add(Q, R13, Imm(12)) },
		"sub eax, 0x1000000":                    func(a *Assembler) { a.Sub(L, RAX, Imm(1<<24)) },
		"xor ecx, dword ptr [r15+0x4]":          func(a *Assembler) { a.Xor(L, RCX, Mem(R15, 4)) },
		"cmp byte ptr [rax], 0x0":               func(a *Assembler) { a.Cmp(B, Mem(RAX, 0), Imm(0)) },
		"test esi, esi":                         func(a *Assembler) { a.Cmp(L, RSI, Imm(0)) },
		"imul r9, r9, 0x1f":                     func(a *Assembler) { a.Imul(Q, R9, Imm(31)) },
		"sar rax, cl":                           func(a *Assembler) { a.Shift(Sar, Q, RAX, RCX) },
		"setnle sil":                            func(a *Assembler) { a.Set(Greater, RSI) },
		"cmovb ebx, r8d":                        func(a *Assembler) { a.Cmov(Below, L, RBX, R8) },
		"lock cmpxchg qword ptr [rdx+0x4], r10": func(a *Assembler) { a.Lock(); a.Cmpxchg(Q, Mem(RDX, 4), R10) },
		"bswap r9d":                             func(a *Assembler) { a.Bswap(L, R9) },
		"popcnt rax, r14":                       func(a *Assembler) { a.Popcnt(Q, RAX, R14) },
		"pcmpeqb xmm0, xmm9":                    func(a *Assembler) { a.Pcmpeqb(XMM0, xmm9) },
		"pmovmskb ecx, xmm9":                    func(a *Assembler) { a.Pmovmskb(RCX, xmm9) },
		"pshufd xmm1, xmm9, 0x0":                func(a *Assembler) { a.Pshufd(XMM1, xmm9, 0) },
		"roundsd xmm9, xmm1, 0x2":               func(a *Assembler) { a.Roundsd(xmm9, XMM1, Up) },
		"push r14":                              func(a *Assembler) { a.Push(R14) },
		"jmp qword ptr [r12+8*rbx+0x4100000]":   func(a *Assembler) { a.JmpTo(Indexed(R12, RBX, 3, 0x4100000)) },
		"movq xmm9, r8":                         func(a *Assembler) { a.Mov(Q, xmm9, R8) },
		"movd eax, xmm9":                        func(a *Assembler) { a.Mov(L, RAX, xmm9) },
		"movss xmm1, dword ptr [rax]":           func(a *Assembler) { a.Mov(L, XMM1, Mem(RAX, 0)) },
		"movsd qword ptr [rsp], xmm9":           func(a *Assembler) { a.Mov(Q, Mem(RSP, 0), xmm9) },
		"movaps xmm0, xmm9":                     func(a *Assembler) { a.Mov(Q, XMM0, xmm9) },
		"divsd xmm9, xmm1":                      func(a *Assembler) { a.Float(Fdiv, Q, xmm9, XMM1) },
		"cvtss2sd xmm0, xmm1":                   func(a *Assembler) { a.Float(Fconvert, L, XMM0, XMM1) },
		"cvtsi2ss xmm2, r9":                     func(a *Assembler) { a.IntToFloat(Q, L, XMM2, R9) },
		"cvttsd2si ecx, xmm9":                   func(a *Assembler) { a.FloatToInt(Q, L, RCX, xmm9) },
		"ucomisd xmm0, xmm1":                    func(a *Assembler) { a.Ucomis(Q, XMM0, XMM1) },
		"movups xmmword ptr [rdi+rcx], xmm0":    func(a *Assembler) { a.Movups(Indexed(RDI, RCX, 0, 0), XMM0) },
	} {
		if got := disassemble(t, emit); !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// x86asm does not know BMI2, so these bytes are worked out from the instruction set's manual.
func TestShiftXIsEncodedWithVEX(t *testing.T) {
	var a Assembler
	a.ShiftX(Shl, L, RAX, RDX, RCX)
	a.ShiftX(Sar, Q, R8, R9, R10)
	if want := []byte{0xc4, 0xe2, 0x71, 0xf7, 0xc2, 0xc4, 0x42, 0xaa, 0xf7, 0xc1}; !slices.Equal(a.code, want) {
		t.Errorf("got % x, want % x", a.code, want)
	}
}

func TestColdCodeComesLastAndJumpsReachIt(t *testing.T) {
	got := disassemble(t, func(a *Assembler) {
		top, done := a.Here(), a.NewLabel()
		a.J(Equal, a.Cold(func() {
			a.Neg(L, RAX)
			a.Jmp(done)
		}))
		mark := a.Mark()
		a.Jmp(a.Cold(a.Ret))
		a.Rewind(mark)
		a.Unless(Sign, func() { a.Jmp(top) })
		a.Bind(done)
		a.Ret()
	})
	want := []string{"jz 0x100b", "js 0x100a", "jmp 0x1000", "ret", "neg eax", "jmp 0x100a"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
