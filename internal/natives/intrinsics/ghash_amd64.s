#include "textflag.h"

// func carrylessProductInHardware(a0, a1, b0, b1 uint64) (p0, p1, p2, p3 uint64)
TEXT ·carrylessProductInHardware(SB), NOSPLIT, $0-64
	MOVQ      a0+0(FP), X0
	MOVQ      a1+8(FP), X1
	MOVQ      b0+16(FP), X2
	MOVQ      b1+24(FP), X3
	MOVO      X0, X4
	MOVO      X1, X5
	PCLMULQDQ $0, X2, X0
	PCLMULQDQ $0, X3, X1
	PCLMULQDQ $0, X3, X4
	PCLMULQDQ $0, X2, X5
	PXOR      X5, X4       // the middle terms, which straddle the two halves
	MOVO      X4, X5
	PSRLO     $8, X4
	PSLLO     $8, X5
	PXOR      X4, X0
	PXOR      X5, X1
	MOVQ      X0, p1+40(FP)
	MOVQ      X1, p3+56(FP)
	PSRLO     $8, X0
	PSRLO     $8, X1
	MOVQ      X0, p0+32(FP)
	MOVQ      X1, p2+48(FP)
	RET
