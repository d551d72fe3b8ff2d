#include "textflag.h"
#include "funcdata.h"

// func callStub(enter uintptr, block *thread.Block, t *vm.Thread)
//
// The frame holds serve's argument and result, the address at which generated code comes back, and two MXCSRs.
TEXT ·callStub(SB), 0, $32-24
	NO_LOCAL_POINTERS

	// Java needs rounding to nearest, with denormals kept and no traps. The host nearly always has just that.
	STMXCSR 24(SP)
	MOVL    24(SP), AX
	ANDL    $0xffc0, AX
	CMPL    AX, $0x1f80
	JEQ     run
	MOVL    $0x1f80, 28(SP)
	LDMXCSR 28(SP)
	JMP     prepared

run:
	MOVL $0, 28(SP)

prepared:
	MOVQ enter+0(FP), AX
	MOVQ block+8(FP), R15

	// Go's assembler can neither take the address of a label nor jump and expect to come back, hence the bytes.
	BYTE $0x48; BYTE $0x8d; BYTE $0x0d; LONG $7                // lea rcx, [rip+7], which is after the jump
	BYTE $0x48; BYTE $0x89; BYTE $0x4c; BYTE $0x24; BYTE $0x10 // mov [rsp+16], rcx
	BYTE $0xff; BYTE $0xe0                                     // jmp rax

	// The call through the stack-based ABI sets up Go's own registers again.
	MOVQ t+16(FP), AX
	MOVQ AX, 0(SP)
	CALL ·serve(SB)
	CMPB 8(SP), $0
	JNE  prepared

	CMPL    28(SP), $0
	JEQ     done
	LDMXCSR 24(SP)

done:
	RET
