package zip

import (
	"jvm.example/jvm/internal/flate"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

const inflaterClass = "java/util/zip/Inflater"

// These carry the counts of a call that ends in an exception.
var (
	inputConsumed  = &vm.Field[int32]{Class: inflaterClass, Name: "inputConsumed"}
	outputConsumed = &vm.Field[int32]{Class: inflaterClass, Name: "outputConsumed"}
)

func (l *Library) inflaterNatives() []vm.Native {
	return append(l.inflaters.natives(), []vm.Native{
		{Method: "initIDs", Func: vm.Nothing()},
		{Method: "init", Func: vm.Func1(func(_ *vm.Thread, raw bool) (int64, error) {
			return l.inflaters.add(flate.NewInflater(raw)), nil
		})},
		{Method: "inflateBytesBytes", Func: vm.Func8(
			func(t *vm.Thread, this heap.Ref, id int64, in heap.Ref, inAt, inLen int32, out heap.Ref, outAt, outLen int32) (int64, error) {
				return l.inflate(t, this, id, section(t, in, inAt, inLen), section(t, out, outAt, outLen))
			})},
		{Method: "inflateBytesBuffer", Func: vm.Func7(
			func(t *vm.Thread, this heap.Ref, id int64, in heap.Ref, inAt, inLen int32, out int64, outLen int32) (int64, error) {
				return l.inflate(t, this, id, section(t, in, inAt, inLen), direct(out, outLen))
			})},
		{Method: "inflateBufferBytes", Func: vm.Func7(
			func(t *vm.Thread, this heap.Ref, id, in int64, inLen int32, out heap.Ref, outAt, outLen int32) (int64, error) {
				return l.inflate(t, this, id, direct(in, inLen), section(t, out, outAt, outLen))
			})},
		{Method: "inflateBufferBuffer", Func: vm.Func6(
			func(t *vm.Thread, this heap.Ref, id, in int64, inLen int32, out int64, outLen int32) (int64, error) {
				return l.inflate(t, this, id, direct(in, inLen), direct(out, outLen))
			})},
	}...)
}

func (l *Library) inflate(t *vm.Thread, this heap.Ref, id int64, src, dst []byte) (int64, error) {
	f, err := l.inflaters.get(id)
	if err != nil {
		return 0, err
	}
	var written, read int
	if fault := t.Process(len(dst), func() { written, read, err = f.Inflate(dst, src) }); fault != nil {
		return 0, fault
	}
	if err != nil {
		inputConsumed.Set(t, this, int32(read))
		outputConsumed.Set(t, this, int32(written))
		return 0, meta.Throw("java/util/zip/DataFormatException", err.Error())
	}
	return outcome(read, written, f.Finished(), f.NeedsDictionary()), nil
}
