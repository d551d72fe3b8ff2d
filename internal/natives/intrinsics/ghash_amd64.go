package intrinsics

import "golang.org/x/sys/cpu"

func hasCarrylessMultiply() bool { return cpu.X86.HasPCLMULQDQ }

// carrylessProductInHardware is carrylessProduct by PCLMULQDQ.
func carrylessProductInHardware(a0, a1, b0, b1 uint64) (p0, p1, p2, p3 uint64)
