package zip

import (
	"runtime/debug"
	"sync"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

// A stream is what an Inflater and a Deflater have in common.
type stream interface {
	SetDictionary([]byte) error
	Adler() uint32
	Reset()
}

// streams gives each open stream a number, which its Java object keeps where it
// would keep the address of zlib's state. That object's lock guards the stream.
type streams[S stream] struct {
	mu   sync.Mutex
	open map[int64]S
	last int64
}

func (s *streams[S]) add(opened S) int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open == nil {
		s.open = map[int64]S{}
	}
	s.last++
	s.open[s.last] = opened
	return s.last
}

func (s *streams[S]) get(id int64) (S, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, ok := s.open[id]
	if !ok {
		return found, meta.Throw(meta.InternalError, "the zlib stream is closed")
	}
	return found, nil
}

func (s *streams[S]) end(_ *vm.Thread, id int64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.open, id)
	return nil
}

func (s *streams[S]) reset(_ *vm.Thread, id int64) error {
	found, err := s.get(id)
	if err == nil {
		found.Reset()
	}
	return err
}

func (s *streams[S]) adler(_ *vm.Thread, id int64) (int32, error) {
	found, err := s.get(id)
	if err != nil {
		return 0, err
	}
	return int32(found.Adler()), nil
}

func (s *streams[S]) setDictionary(id int64, dictionary []byte) (err error) {
	defer vm.CatchFault(debug.SetPanicOnFault(true), &err)
	found, err := s.get(id)
	if err == nil && found.SetDictionary(dictionary) != nil {
		return meta.Throw(meta.IllegalArgumentException, "")
	}
	return err
}

// natives returns the rows that Inflater and Deflater share.
func (s *streams[S]) natives() []vm.Native {
	return []vm.Native{
		{Method: "getAdler", Func: vm.Func1(s.adler)},
		{Method: "reset", Func: vm.Void1(s.reset)},
		{Method: "end", Func: vm.Void1(s.end)},
		{Method: "setDictionary", Func: vm.Void4(func(t *vm.Thread, id int64, array heap.Ref, offset, length int32) error {
			return s.setDictionary(id, section(t, array, offset, length))
		})},
		{Method: "setDictionaryBuffer", Func: vm.Void3(func(_ *vm.Thread, id, address int64, length int32) error {
			return s.setDictionary(id, direct(address, length))
		})},
	}
}

// outcome packs the result of a call as the Java side takes it apart. The last bit
// means "needs a dictionary" to an Inflater, and "set the parameters again" to a Deflater.
func outcome(read, written int, finished, again bool) int64 {
	return int64(uint64(read) | uint64(written)<<31 | uint64(vm.Bool(finished))<<62 | uint64(vm.Bool(again))<<63)
}
