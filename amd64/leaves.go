package amd64

import (
	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/meta"
)

// A leaf is an entry that does the whole work of one method of the library, with no frame. Where the method would
// throw, or has too much to do between two ticks, the leaf goes on to the method's ordinary entry instead.
// The method is a native or an intrinsic, and has no overloads.
type leaf struct {
	class, method string
	generate      func(g *interpreter, ordinary label)
}

const numLeaves = 11

func leaves() [numLeaves]leaf {
	return [...]leaf{
		{"java/lang/Object", "hashCode", (*interpreter).hashCodeLeaf},
		{"java/lang/Object", "clone", (*interpreter).cloneLeaf},
		{"java/lang/Class", "isAssignableFrom", (*interpreter).isAssignableFromLeaf},
		{"java/lang/reflect/Array", "newArray", (*interpreter).newArrayLeaf},
		{"java/lang/ref/Reference", "refersTo0", (*interpreter).refersToLeaf},
		{"java/lang/ref/PhantomReference", "refersTo0", (*interpreter).refersToLeaf},
		{"java/lang/StringLatin1", "equals", (*interpreter).equalsLeaf},
		{"java/lang/StringLatin1", "indexOfChar", (*interpreter).indexOfCharLeaf},
		{"java/lang/StringCoding", "countPositives", (*interpreter).countPositivesLeaf},
		{"java/lang/StringCoding", "hasNegatives", (*interpreter).hasNegativesLeaf},
		{"java/lang/System", "arraycopy", (*interpreter).arraycopyLeaf},
	}
}

func (g *interpreter) generateLeaves() {
	for i, l := range leaves() {
		g.Align(32)
		g.stubs.leaves[i] = g.Here()
		l.generate(g, g.stubs.entries[meta.Native])
	}
}

// argument returns slot i of a leaf's n slots of arguments.
func argument(i, n int) operand { return asm.Mem(rsp, (n-i)*slotSize) }

// returnFromLeaf returns from a leaf that has n slots of arguments.
func (g *interpreter) returnFromLeaf(n int) {
	g.Lea(b64, rlocals, argument(0, n))
	g.Ret()
}

// loadObjects loads a leaf's first arguments, and goes to its ordinary entry if any is null.
func (g *interpreter) loadObjects(n int, ordinary label, registers ...operand) {
	for i, r := range registers {
		g.Mov(b32, r, argument(i, n))
		g.Test(b32, r, r)
		g.J(asm.Equal, ordinary)
	}
}

const (
	// maxLeafBytes is the amount of work from which Go's wider instructions make up for the cost of reaching them.
	maxLeafBytes = 1024
	vectorSize   = 16
)
