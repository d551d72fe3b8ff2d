//go:build !amd64

package intrinsics

func hasCarrylessMultiply() bool { return false }

func carrylessProductInHardware(a0, a1, b0, b1 uint64) (p0, p1, p2, p3 uint64) {
	return carrylessProduct(a0, a1, b0, b1)
}
