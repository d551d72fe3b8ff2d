package vm

import (
	"slices"
	"testing"

	"jvm.example/jvm/internal/heap"
)

func TestOnlyThreadsOnACycleAreDeadlocked(t *testing.T) {
	const entering, parking = 1, 2
	blocked := func(thread, owner heap.Ref) ThreadInfo {
		return ThreadInfo{Object: thread, Owner: owner, Status: entering}
	}
	parked := ThreadInfo{Object: 2, Owner: 1, Status: parking}
	for _, test := range []struct {
		name    string
		threads []ThreadInfo
		waiting int32
		want    []heap.Ref
	}{
		{"a chain", []ThreadInfo{blocked(1, 2), blocked(2, 3), {Object: 3}}, entering, nil},
		{"a cycle with a tail", []ThreadInfo{blocked(1, 2), blocked(2, 3), blocked(3, 2), blocked(4, 3)}, entering, []heap.Ref{2, 3}},
		{"a parked thread counts when asked for", []ThreadInfo{blocked(1, 2), parked}, entering | parking, []heap.Ref{1, 2}},
		{"and not otherwise", []ThreadInfo{blocked(1, 2), parked}, entering, nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			var got []heap.Ref
			for _, info := range slices.Concat(Deadlocks(test.threads, func(i ThreadInfo) bool { return i.Status&test.waiting != 0 })...) {
				got = append(got, info.Object)
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}
