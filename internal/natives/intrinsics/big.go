package intrinsics

import (
	"math/big"
	"math/bits"
	"sync"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

const bigClass = "java/math/BigInteger"

var (
	bigSign      = &vm.Field[int32]{Class: bigClass, Name: "signum"}
	bigMagnitude = &vm.RefField{Class: bigClass, Name: "mag"}
)

// magnitude is a number as BigInteger holds it: digits of 32 bits, the highest first.
type magnitude []uint32

func digits(t *vm.Thread, array heap.Ref, from, n int32) (magnitude, bool) {
	found, ok := section[int32](t, array, from, n)
	return as[uint32](bytesOf(found)), ok
}

// into sets z to the number, in z's own storage if that is large enough.
func (m magnitude) into(z *big.Int) *big.Int {
	words := z.Bits()[:0]
	for ; len(m) >= 2; m = m[:len(m)-2] {
		words = append(words, big.Word(m[len(m)-2])<<32|big.Word(m[len(m)-1]))
	}
	if len(m) == 1 {
		words = append(words, big.Word(m[0]))
	}
	return z.SetBits(words)
}

// set stores a number that fits.
func (m magnitude) set(x *big.Int) {
	for _, word := range x.Bits() {
		if m[len(m)-1], m = uint32(word), m[:len(m)-1]; len(m) > 0 {
			m[len(m)-1], m = uint32(word>>32), m[:len(m)-1]
		}
	}
	clear(m)
}

// products is a pool of the operands and results of math/big.
type products struct{ sync.Pool }

func (p *products) rows() []vm.Native {
	return []vm.Native{
		row("implMultiplyToLen([II[II[I)[I", vm.Func5(p.multiply)),
		row("implSquareToLen([II[II)[I", vm.Func4(func(t *vm.Thread, x heap.Ref, n int32, z heap.Ref, length int32) (heap.Ref, error) {
			if length != 2*n || z == heap.Null || t.Length(z) != length { // the bytecode counts from the end of z
				return heap.Null, vm.ErrDeclined
			}
			return p.multiply(t, x, n, x, n, z)
		})),
		row("implMulAdd([I[IIII)I", vm.Func5(implMulAdd)),
		row("oddModPow(Ljava/math/BigInteger;Ljava/math/BigInteger;)Ljava/math/BigInteger;", vm.Func3(oddModPow)),
	}
}

// maxSchoolbook is the number of products of digits up to which it does not pay to convert for math/big.
const maxSchoolbook = 100

// allocates says whether implMultiplyToLen makes room for its result. In JDK 25 its caller does.
func allocates(t *vm.Thread) bool { return t.JDK.Feature < 25 }

func (p *products) multiply(t *vm.Thread, x heap.Ref, xLength int32, y heap.Ref, yLength int32, z heap.Ref) (heap.Ref, error) {
	a, ok := digits(t, x, 0, xLength)
	b, ok2 := digits(t, y, 0, yLength)
	if !ok || !ok2 || len(a) == 0 || len(b) == 0 || z == x || z == y {
		return heap.Null, vm.ErrDeclined
	}
	product, ok := digits(t, z, 0, xLength+yLength)
	if !ok {
		if !allocates(t) {
			return heap.Null, vm.ErrDeclined
		}
		if z, product = newMagnitude(t, len(a)+len(b)); z == heap.Null {
			return heap.Null, vm.ErrDeclined
		}
	}
	if len(a)*len(b) <= maxSchoolbook {
		clear(product)
		for i := len(a) - 1; i >= 0; i-- {
			product[i] = mulAdd(product[i+1:][:len(b)], b, a[i])
		}
		return z, nil
	}
	n, _ := p.Get().(*[3]big.Int)
	if n == nil {
		n = new([3]big.Int)
	}
	defer p.Put(n)
	return z, t.Process(len(a)*len(b), func() { product.set(n[2].Mul(a.into(&n[0]), b.into(&n[1]))) })
}

// newMagnitude returns null where the heap is full.
func newMagnitude(t *vm.Thread, n int) (heap.Ref, magnitude) {
	array, _ := t.NewArrayOf(t.Primitive(bytecode.TInt), n)
	m, _ := digits(t, array, 0, int32(n))
	return array, m
}

// mulAdd adds in times k to out, which is as long, and returns the carry.
func mulAdd(out, in magnitude, k uint32) uint32 {
	var carry uint64
	for i := len(in) - 1; i >= 0; i-- {
		sum := uint64(in[i])*uint64(k) + uint64(out[i]) + carry
		out[i], carry = uint32(sum), sum>>32
	}
	return uint32(carry)
}

// implMulAdd counts its offset from the end of the target.
func implMulAdd(t *vm.Thread, target, source heap.Ref, offset, n, k int32) (int32, error) {
	in, ok := digits(t, source, 0, n)
	if !ok || target == heap.Null || offset < 0 || offset > t.Length(target) {
		return 0, vm.ErrDeclined
	}
	out, ok := digits(t, target, t.Length(target)-offset-n, n)
	if !ok {
		return 0, vm.ErrDeclined
	}
	return int32(mulAdd(out, in, uint32(k))), nil
}

// mulsub is the inner loop of long division. It subtracts a product from the digits after offset, and returns the borrow.
func mulsub(t *vm.Thread, _, target, source heap.Ref, k, n, offset int32) (int32, error) {
	in, ok := digits(t, source, 0, n)
	out, ok2 := digits(t, target, offset+1, n)
	if !ok || !ok2 {
		return 0, vm.ErrDeclined
	}
	var carry uint32
	for i := len(in) - 1; i >= 0; i-- {
		product := uint64(in[i])*uint64(uint32(k)) + uint64(carry)
		difference, borrow := bits.Sub32(out[i], uint32(product), 0)
		out[i], carry = difference, uint32(product>>32)+borrow
	}
	return int32(carry), nil
}

// maxModPowDigits bounds the time for which a thread cannot be stopped to a fraction of a second.
const maxModPowDigits = 8192 / 32

// oddModPow is the one user of the library's Montgomery multiplication, and math/big's Exp is the same method.
func oddModPow(t *vm.Thread, base, exponent, modulus heap.Ref) (heap.Ref, error) {
	var n [3]big.Int
	for i, object := range [...]heap.Ref{base, exponent, modulus} {
		if object == heap.Null || bigSign.Get(t, object) <= 0 {
			return heap.Null, vm.ErrDeclined
		}
		all, ok := whole[int32](t, bigMagnitude.Get(t, object))
		if !ok || len(all) > maxModPowDigits {
			return heap.Null, vm.ErrDeclined
		}
		magnitude(as[uint32](bytesOf(all))).into(&n[i])
	}
	x, y, m := &n[0], &n[1], &n[2]
	if x.Cmp(m) >= 0 || y.BitLen() <= 1 || m.Bit(0) == 0 {
		return heap.Null, vm.ErrDeclined
	}
	t.Computing(func() { x.Exp(x, y, m) })

	array, power := newMagnitude(t, (x.BitLen()+31)/32)
	result, err := t.NewObject(t.MethodAt(t.FP.Fixed().Method).Class)
	if array == heap.Null || err != nil {
		return heap.Null, vm.ErrDeclined
	}
	power.set(x)
	bigSign.Set(t, result, int32(x.Sign()))
	bigMagnitude.Set(t, result, array)
	return result, nil
}
