package intrinsics

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/subtle"
	"encoding/binary"
	"math/bits"
	"slices"
	"sync/atomic"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

const (
	aesClass      = "com/sun/crypto/provider/AESCrypt"
	counterClass  = "com/sun/crypto/provider/CounterMode"
	chainingClass = "com/sun/crypto/provider/CipherBlockChaining"
)

var (
	aesKey         = &vm.RefField{Class: aesClass, Name: "lastKey"}
	aesSchedule    = &vm.RefField{Class: aesClass, Name: "K"}
	aesSchedules   = &vm.RefField{Class: aesClass, Name: "sessionK"}
	modeCipher     = &vm.RefField{Class: "com/sun/crypto/provider/FeedbackCipher", Name: "embeddedCipher"}
	counterValue   = &vm.RefField{Class: counterClass, Name: "counter"}
	counterStream  = &vm.RefField{Class: counterClass, Name: "encryptedCounter"}
	counterUsed    = &vm.Field[int32]{Class: counterClass, Name: "used"}
	chainingVector = &vm.RefField{Class: chainingClass, Name: "r"}
)

// direction is an index in AESCrypt.sessionK.
type direction int

const (
	encrypting direction = iota
	decrypting
)

// ciphers remembers Go's expansions of the keys in use. Each AESCrypt has one place, and a collision costs an expansion.
type ciphers [64]atomic.Pointer[expandedKey]

type expandedKey struct {
	key []byte
	cipher.Block
}

func (c *ciphers) rows(class string) []vm.Native {
	switch class {
	case aesClass:
		return []vm.Native{
			row("implEncryptBlock([BI[BI)V", c.oneBlock(encrypting)),
			row("implDecryptBlock([BI[BI)V", c.oneBlock(decrypting)),
		}
	case counterClass:
		return []vm.Native{row("implCrypt([BII[BI)I", vm.Func6(c.counterMode))}
	}
	return []vm.Native{row("implEncrypt([BII[BI)I", c.chaining(encrypting)), row("implDecrypt([BII[BI)I", c.chaining(decrypting))}
}

// of returns Go's cipher for a SymmetricCipher, or nil unless that is an AESCrypt which is ready to go in the direction.
func (c *ciphers) of(t *vm.Thread, object heap.Ref, d direction) cipher.Block {
	if object == heap.Null || t.ClassOf(object).Name != aesClass {
		return nil
	}
	key, ok := whole[byte](t, lookIn(t, object, aesKey))
	schedules, ok2 := section[int32](t, lookIn(t, object, aesSchedules), 0, 2)
	if !ok || !ok2 || heap.Ref(schedules[d]) != lookIn(t, object, aesSchedule) {
		return nil
	}
	place := &c[object.IdentityHash()>>16%int32(len(c))]
	if known := place.Load(); known != nil && subtle.ConstantTimeCompare(known.key, key) == 1 {
		return known.Block
	}
	key = slices.Clone(key)
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil
	}
	place.Store(&expandedKey{key, block})
	return block
}

func (c *ciphers) oneBlock(d direction) vm.Func {
	return vm.Void5(func(t *vm.Thread, self, src heap.Ref, from int32, dst heap.Ref, at int32) error {
		in, out, ok := streams(t, src, from, dst, at, aes.BlockSize)
		block := c.of(t, self, d)
		if !ok || block == nil {
			return vm.ErrDeclined
		}
		if copy(out, in); d == encrypting {
			block.Encrypt(out, out)
		} else {
			block.Decrypt(out, out)
		}
		return nil
	})
}

// streams returns the input and the output of a cipher. The functions here copy the one to the other, and then work
// in place. That gives what the library's loops do, unless those would overwrite input that they have yet to read.
func streams(t *vm.Thread, src heap.Ref, from int32, dst heap.Ref, at, n int32) (in, out []byte, ok bool) {
	in, ok = section[byte](t, src, from, n)
	out, ok2 := section[byte](t, dst, at, n)
	return in, out, ok && ok2 && (src != dst || at <= from || at-from >= n)
}

// register returns a block that a mode keeps in a field.
func register(t *vm.Thread, field *vm.RefField, mode heap.Ref) ([]byte, bool) {
	block, ok := whole[byte](t, lookIn(t, mode, field))
	return block, ok && len(block) == aes.BlockSize
}

// minBulk is the number of bytes from which Go's counter mode, which runs blocks side by side, is worth setting up.
const minBulk = 8 * aes.BlockSize

func (c *ciphers) counterMode(t *vm.Thread, self, src heap.Ref, from, n int32, dst heap.Ref, at int32) (int32, error) {
	in, out, ok := streams(t, src, from, dst, at, n)
	block := c.of(t, lookIn(t, self, modeCipher), encrypting)
	counter, ok2 := register(t, counterValue, self)
	stream, ok3 := register(t, counterStream, self)
	used := int(counterUsed.Get(t, self))
	if !ok || !ok2 || !ok3 || block == nil || uint(used) > aes.BlockSize {
		return 0, vm.ErrDeclined
	}
	err := t.Process(len(in), func() {
		for copy(out, in); len(out) > 0; {
			if used == aes.BlockSize {
				// The last block is left out, since its part of the key stream has to end up in the object.
				if bulk := (len(out) - 1) &^ (aes.BlockSize - 1); bulk >= minBulk {
					cipher.NewCTR(block, counter).XORKeyStream(out[:bulk], out[:bulk])
					advance(counter, bulk/aes.BlockSize)
					out = out[bulk:]
				}
				block.Encrypt(stream, counter)
				advance(counter, 1)
				used = 0
			}
			done := subtle.XORBytes(out, out, stream[used:])
			used, out = used+done, out[done:]
		}
	})
	counterUsed.Set(t, self, int32(used))
	return n, err
}

// advance adds to a big-endian counter of 128 bits.
func advance(counter []byte, by int) {
	low, carry := bits.Add64(binary.BigEndian.Uint64(counter[8:]), uint64(by), 0)
	binary.BigEndian.PutUint64(counter[8:], low)
	binary.BigEndian.PutUint64(counter, binary.BigEndian.Uint64(counter)+carry)
}

func (c *ciphers) chaining(d direction) vm.Func {
	return vm.Func6(func(t *vm.Thread, self, src heap.Ref, from, n int32, dst heap.Ref, at int32) (int32, error) {
		in, out, ok := streams(t, src, from, dst, at, n)
		block := c.of(t, lookIn(t, self, modeCipher), d)
		vector, ok2 := register(t, chainingVector, self)
		// The library's decryption reads a block again after it has written its output.
		rereads := d == decrypting && src == dst && from-at < aes.BlockSize && at-from < n
		if !ok || !ok2 || block == nil || n == 0 || n%aes.BlockSize != 0 || rereads {
			return 0, vm.ErrDeclined
		}
		return n, t.Process(len(in), func() {
			copy(out, in)
			last := out[len(out)-aes.BlockSize:]
			if d == encrypting {
				cipher.NewCBCEncrypter(block, vector).CryptBlocks(out, out)
				copy(vector, last)
			} else {
				mode := cipher.NewCBCDecrypter(block, vector)
				copy(vector, last)
				mode.CryptBlocks(out, out)
			}
		})
	})
}
