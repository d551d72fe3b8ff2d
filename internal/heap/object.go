package heap

import "unsafe"

// Ref is a reference to a Java object: its offset from the base, divided by 8. Objects never move.
type Ref uint32

// Null is Java's null.
const Null Ref = 0

// The layout of objects, in bytes. Every object starts and ends on a multiple of 8.
const (
	RefShift     = 3
	RefSize      = 4
	ClassOffset  = 0 // the Addr of the class's block
	LockOffset   = 4 // the lock word, which package thread describes
	HeaderSize   = 8
	LengthOffset = 8
	DataOffset   = 16 // of element 0; the JDK's VarHandles expect it to be aligned for a long
)

// A store of a reference writes Dirty to a card, so that a young collection finds it. The card is the one
// that holds the object's header for a field, and the one that holds the element for an array.
const (
	CardShift = 9
	Dirty     = 1
)

// Primitive is the set of Go types that stand for Java's primitive types. A byte[] can also be seen as []byte.
type Primitive interface {
	bool | int8 | uint8 | int16 | uint16 | int32 | int64 | float32 | float64
}

// TLAB is a thread's allocation buffer: zeroed memory from Top up to End, both counted like references.
// An engine allocates by advancing Top and storing the class and length. The zero value is an empty buffer.
type TLAB struct{ Top, End Ref }

// ArraySize returns the size in bytes of an array whose elements take 1<<shift bytes.
func ArraySize(length int32, shift uint8) uintptr {
	return (DataOffset + uintptr(length)<<shift + 7) &^ 7
}

// HashMultiplier spreads references over the range of identity hash codes.
const HashMultiplier = 0x9E3779B1

// IdentityHash returns the object's identity hash code, which has 31 bits as in HotSpot, and is 0 for null.
func (r Ref) IdentityHash() int32 { return int32(uint32(r) * HashMultiplier >> 1) }

// Field returns the address of the value at an offset in an object.
// References go through LoadRef and StoreRef, unless the caller marks the card itself.
func Field[T any](m Memory, object Ref, offset uintptr) *T {
	return (*T)(unsafe.Add(m.base, uintptr(object)<<RefShift+offset))
}

// Elements returns an array's elements, in place.
func Elements[T Primitive | Ref](m Memory, array Ref) []T {
	return unsafe.Slice(Field[T](m, array, DataOffset), m.Length(array))
}

// Bytes returns the elements of a byte[], in place.
func (m Memory) Bytes(array Ref) []byte { return Elements[byte](m, array) }

// Contents returns size bytes of an object from an offset on, in place.
func (m Memory) Contents(object Ref, offset, size uintptr) []byte {
	return m.Range(uintptr(object)<<RefShift+offset, size)
}

// ClassAddr returns the address of the block of an object's class.
func (m Memory) ClassAddr(object Ref) Addr { return *Field[Addr](m, object, ClassOffset) }

// Length returns the length of an array.
func (m Memory) Length(array Ref) int32 { return *Field[int32](m, array, LengthOffset) }

// LoadRef reads a reference field. It does not make the result a root.
func (m Memory) LoadRef(object Ref, offset uintptr) Ref { return *Field[Ref](m, object, offset) }

// StoreRef writes a reference field of an object that is not an array.
func (m Memory) StoreRef(object Ref, offset uintptr, value Ref) {
	Publish(Field[Ref](m, object, offset), value)
	m.MarkCard(object, 0)
}

// StoreElement writes an element of an array of references, with no check of its type.
func (m Memory) StoreElement(array Ref, index int, value Ref) {
	Publish(&Elements[Ref](m, array)[index], value)
	m.MarkCard(array, DataOffset+uintptr(index)*RefSize)
}

// MarkCard dirties the card that holds the given offset in an object.
func (m Memory) MarkCard(object Ref, offset uintptr) {
	*(*byte)(unsafe.Add(m.base, CardsStart+(uintptr(object)<<RefShift+offset)>>CardShift)) = Dirty
}

// MarkElements dirties the cards of n elements of an array of references, starting at index from.
func (m Memory) MarkElements(array Ref, from, n int) {
	if n == 0 {
		return
	}
	start := DataOffset + uintptr(from)*RefSize
	last := start + uintptr(n-1)*RefSize
	for offset := start; offset < last; offset += 1 << CardShift {
		m.MarkCard(array, offset)
	}
	m.MarkCard(array, last)
}
