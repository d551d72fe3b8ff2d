package management

import (
	"slices"
	"testing"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

func TestOnlyThreadsOnACycleAreDeadlocked(t *testing.T) {
	blocked := func(thread, owner heap.Ref) vm.ThreadInfo {
		return vm.ThreadInfo{Object: thread, Owner: owner, Status: statusBlocked}
	}
	parked := vm.ThreadInfo{Object: 2, Owner: 1, Status: statusParked}
	for _, test := range []struct {
		name    string
		threads []vm.ThreadInfo
		waiting int32
		want    []heap.Ref
	}{
		{"a chain", []vm.ThreadInfo{blocked(1, 2), blocked(2, 3), {Object: 3}}, statusBlocked, nil},
		{"a cycle with a tail", []vm.ThreadInfo{blocked(1, 2), blocked(2, 3), blocked(3, 2), blocked(4, 3)}, statusBlocked, []heap.Ref{2, 3}},
		{"a parked thread counts when asked for", []vm.ThreadInfo{blocked(1, 2), parked}, statusBlocked | statusParked, []heap.Ref{1, 2}},
		{"and not otherwise", []vm.ThreadInfo{blocked(1, 2), parked}, statusBlocked, nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			var got []heap.Ref
			for _, info := range deadlocked(test.threads, test.waiting) {
				got = append(got, info.Object)
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}
