package zip

import (
	"jvm.example/jvm/internal/flate"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

func (l *Library) deflaterNatives() []vm.Native {
	return append(l.deflaters.natives(), []vm.Native{
		{Method: "init", Func: vm.Func3(l.newDeflater)},
		{Method: "deflateBytesBytes", Func: vm.Func10(
			func(t *vm.Thread, _ heap.Ref, id int64, in heap.Ref, inAt, inLen int32, out heap.Ref, outAt, outLen, flush, change int32) (int64, error) {
				return l.deflate(t, id, section(t, in, inAt, inLen), section(t, out, outAt, outLen), flush, change)
			})},
		{Method: "deflateBytesBuffer", Func: vm.Func9(
			func(t *vm.Thread, _ heap.Ref, id int64, in heap.Ref, inAt, inLen int32, out int64, outLen, flush, change int32) (int64, error) {
				return l.deflate(t, id, section(t, in, inAt, inLen), direct(out, outLen), flush, change)
			})},
		{Method: "deflateBufferBytes", Func: vm.Func9(
			func(t *vm.Thread, _ heap.Ref, id, in int64, inLen int32, out heap.Ref, outAt, outLen, flush, change int32) (int64, error) {
				return l.deflate(t, id, direct(in, inLen), section(t, out, outAt, outLen), flush, change)
			})},
		{Method: "deflateBufferBuffer", Func: vm.Func8(
			func(t *vm.Thread, _ heap.Ref, id, in int64, inLen int32, out int64, outLen, flush, change int32) (int64, error) {
				return l.deflate(t, id, direct(in, inLen), direct(out, outLen), flush, change)
			})},
	}...)
}

func (l *Library) newDeflater(_ *vm.Thread, level, strategy int32, raw bool) (int64, error) {
	d, err := flate.NewDeflater(int(level), flate.Strategy(strategy), raw)
	if err != nil {
		return 0, meta.Throw(meta.IllegalArgumentException, "")
	}
	return l.deflaters.add(d), nil
}

// deflate compresses, or if bit 0 of change is set, moves to the strategy in the
// next two bits and the level in the rest.
func (l *Library) deflate(t *vm.Thread, id int64, src, dst []byte, flush, change int32) (int64, error) {
	d, err := l.deflaters.get(id)
	if err != nil {
		return 0, err
	}
	var written, read int
	changed := true
	fault := t.Process(len(src), func() {
		if change&1 != 0 {
			written, read, changed, err = d.SetParameters(dst, src, int(change>>3), flate.Strategy(change>>1&3))
		} else {
			written, read, err = d.Deflate(dst, src, flate.Flush(flush))
		}
	})
	if fault != nil {
		return 0, fault
	}
	if err != nil {
		return 0, meta.Throw(meta.InternalError, err.Error())
	}
	return outcome(read, written, d.Finished(), !changed), nil
}
