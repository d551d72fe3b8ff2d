package bytecode

// shuffles has a row for each opcode from Pop to Swap.
var shuffles = [...]struct {
	pops   int
	pushes []uint8
}{
	{1, nil},
	{2, nil},
	{1, []uint8{0, 0}},
	{2, []uint8{1, 0, 1}},
	{3, []uint8{2, 0, 1, 2}},
	{2, []uint8{0, 1, 0, 1}},
	{3, []uint8{1, 2, 0, 1, 2}},
	{4, []uint8{2, 3, 0, 1, 2, 3}},
	{2, []uint8{1, 0}},
}

// IsShuffle reports whether op only drops, copies or reorders stack slots, whatever their types.
func (op Op) IsShuffle() bool { return op >= Pop && op <= Swap }

// Shuffle describes an opcode for which IsShuffle holds: it pops some slots, which are numbered
// from 0 at the deepest, and pushes back the listed ones.
func (op Op) Shuffle() (pops int, pushes []uint8) {
	return shuffles[op-Pop].pops, shuffles[op-Pop].pushes
}

// ApplyShuffle performs a shuffle on a stack of anything, with the top at the end.
func ApplyShuffle[T any](op Op, stack []T) []T {
	pops, pushes := op.Shuffle()
	var popped [4]T
	copy(popped[:], stack[len(stack)-pops:])
	stack = stack[:len(stack)-pops]
	for _, i := range pushes {
		stack = append(stack, popped[i])
	}
	return stack
}
