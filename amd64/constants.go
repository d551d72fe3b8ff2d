package amd64

import (
	"math"
)

// nop: ... → ...
func (t *templates) nop() { t.transition(vtos, vtos) }

// aconst_null, lconst_n, fconst_n, dconst_n: ... → ..., n
func (t *templates) constant(s tosState, n int64) {
	t.transition(vtos, s)
	switch s {
	case ftos:
		n = int64(math.Float32bits(float32(n)))
	case dtos:
		n = int64(math.Float64bits(float64(n)))
	}
	t.pushConstant(s, n)
}

// iconst_n, bipush, sipush: ... → ..., value
func (t *templates) iconst() {
	t.transition(vtos, itos)
	t.push(itos, t.half())
}

// ldc, ldc_w, ldc2_w: ... → ..., value
func (t *templates) ldc(s tosState) {
	t.transition(vtos, s)
	switch low := t.cell(1); {
	case !low.IsImm():
		t.push(s, t.own(low, s))
	case width(s) == b64:
		t.pushConstant(s, int64(t.cell(2).Value())<<32|int64(uint32(low.Value())))
	default:
		t.push(s, low)
	}
}
