package flate

import (
	"bytes"
	"compress/zlib"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/adler32"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
)

// sample returns words, noise, skewed bytes and runs: something for each form of block.
func sample() []byte {
	random := rand.NewPCG(1, 2)
	var text []byte
	for range 20000 {
		n := random.Uint64() % 700
		text = fmt.Appendf(text, "%x%.*s ", n*n*n, int(n%7), "stream")
	}
	for range 40000 {
		text = append(text, byte(random.Uint64()))
	}
	for range 40000 {
		a, b, c := random.Uint64(), random.Uint64(), random.Uint64()
		text = append(text, byte(a&b&c))
	}
	for period := 1; period < 12; period++ {
		text = append(text, bytes.Repeat(text[:period], 300)...)
	}
	return text
}

func newDeflater(t testing.TB, level int, strategy Strategy, raw bool) *Deflater {
	t.Helper()
	d, err := NewDeflater(level, strategy, raw)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// deflate feeds d as DeflaterOutputStream does, through a buffer of 512 bytes.
func deflate(t testing.TB, d *Deflater, text []byte, flush Flush) (stream []byte) {
	t.Helper()
	for buffer := make([]byte, 512); ; {
		written, read, err := d.Deflate(buffer, text, flush)
		if err != nil {
			t.Fatal(err)
		}
		if stream, text = append(stream, buffer[:written]...), text[read:]; written < len(buffer) && len(text) == 0 {
			return stream
		}
	}
}

func TestDeflatesToTheBytesThatZlibDoes(t *testing.T) {
	text := sample()
	for _, c := range []struct {
		level    int
		strategy Strategy
		size     int
		crc      uint32
	}{
		{0, DefaultStrategy, 309237, 0x2c438af9},
		{1, DefaultStrategy, 124208, 0xa4657a93},
		{2, DefaultStrategy, 124697, 0xfc4bdb17},
		{3, DefaultStrategy, 124528, 0x8a2c3390},
		{4, DefaultStrategy, 118916, 0xce9cc764},
		{5, DefaultStrategy, 118453, 0x835f58e1},
		{6, DefaultStrategy, 118238, 0x58c2d2c5},
		{7, DefaultStrategy, 118188, 0x9a1f01b3},
		{8, DefaultStrategy, 118113, 0x62951d75},
		{9, DefaultStrategy, 118094, 0x8b9be9f2},
		{6, Filtered, 115099, 0x2255c2b5},
		{6, HuffmanOnly, 185600, 0x3efaf1df},
	} {
		d := newDeflater(t, c.level, c.strategy, false)
		stream := slices.Concat(deflate(t, d, text[:1000], SyncFlush), deflate(t, d, text[1000:9000], FullFlush), deflate(t, d, text[9000:], Finish))
		if crc := crc32.ChecksumIEEE(stream); len(stream) != c.size || crc != c.crc || !d.Finished() {
			t.Errorf("%+v: got %d bytes with CRC %#x", c, len(stream), crc)
		}
		r, err := zlib.NewReader(bytes.NewReader(stream))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, text) {
			t.Errorf("%+v: does not expand to its input: %v", c, err)
		}
	}
}

func TestInflatesInPiecesOfAnySize(t *testing.T) {
	text, random := sample(), rand.New(rand.NewPCG(3, 4))
	f := NewInflater(false)
	for i, piece := range []int{2, 3, 40, 700, 9000, 1 << 20} {
		d := newDeflater(t, 0, DefaultStrategy, false)
		var stream []byte
		for part := range slices.Chunk(text, 50000+i) {
			stream = append(stream, deflate(t, d, part, NoFlush)...)
			buffer := make([]byte, 1<<17)
			n, _, done, err := d.SetParameters(buffer, nil, random.IntN(10), Strategy(random.IntN(3)))
			if stream = append(stream, buffer[:n]...); err != nil || !done {
				t.Fatal(done, err)
			}
		}
		stream = slices.Concat(stream, deflate(t, d, nil, Finish), []byte("what follows the stream"))

		var got []byte
		for f.Reset(); !f.Finished(); {
			dst := make([]byte, random.IntN(piece))
			written, read, err := f.Inflate(dst, stream[:min(random.IntN(piece), len(stream))])
			if err != nil || len(bytes.TrimLeft(dst[written:], "\x00")) > 0 {
				t.Fatalf("pieces of %d: error %v, or a write past the output", piece, err)
			}
			got, stream = append(got, dst[:written]...), stream[read:]
		}
		if !bytes.Equal(got, text) || string(stream) != "what follows the stream" || f.Adler() != adler32.Checksum(text) {
			t.Errorf("pieces of %d: wrong output or checksum, or %d bytes left", piece, len(stream))
		}
	}
}

func TestDictionary(t *testing.T) {
	dictionary, text := []byte("a common preamble"), []byte("a common preamble, and more")
	d, f, got := newDeflater(t, DefaultLevel, DefaultStrategy, false), NewInflater(false), make([]byte, 100)
	if err := d.SetDictionary(dictionary); err != nil {
		t.Fatal(err)
	}
	stream := deflate(t, d, text, Finish)
	_, read, _ := f.Inflate(got, stream)
	if !f.NeedsDictionary() || f.Adler() != adler32.Checksum(dictionary) {
		t.Fatal("the stream does not ask for its dictionary")
	}
	if f.SetDictionary(text) == nil || d.SetDictionary(dictionary) == nil {
		t.Error("a wrong or late dictionary is accepted")
	}
	if err := f.SetDictionary(dictionary); err != nil {
		t.Fatal(err)
	}
	if n, _, err := f.Inflate(got, stream[read:]); err != nil || !bytes.Equal(got[:n], text) || !f.Finished() {
		t.Errorf("got %q, %v", got[:n], err)
	}
}

func TestNamesFaultsAsZlibDoes(t *testing.T) {
	for digits, want := range map[string]CorruptError{
		"7800":             "incorrect header check",
		"7918":             "unknown compression method",
		"881c":             "invalid window size",
		"789c07":           "invalid block type",
		"789c0101000100":   "invalid stored block lengths",
		"789cfd0000":       "too many length or distance symbols",
		"789c05000200":     "invalid code lengths set",
		"789c030200":       "invalid distance too far back",
		"789c033e00":       "invalid distance code",
		"789c1b0300":       "invalid literal/length code",
		"789c030000000002": "incorrect data check",
	} {
		stream, _ := hex.DecodeString(digits)
		for _, padding := range []int{0, 20} { // without and with room for the fast loop
			_, _, err := NewInflater(false).Inflate(make([]byte, 1000), append(stream, make([]byte, padding)...))
			if !errors.Is(err, want) {
				t.Errorf("%s: got %v, want %v", digits, err, want)
			}
		}
	}
}

func TestDamageIsNoticed(t *testing.T) {
	text, random := sample()[:3000], rand.New(rand.NewPCG(5, 6))
	good, f, got := deflate(t, newDeflater(t, 6, DefaultStrategy, false), text, Finish), NewInflater(false), make([]byte, 9000)
	for range 2000 {
		stream := slices.Clone(good)
		stream[random.IntN(100)] ^= byte(random.Uint32())
		f.Reset()
		if n, _, _ := f.Inflate(got, stream); f.Finished() && !bytes.Equal(got[:n], text) {
			t.Fatalf("%x expands to the wrong text", stream)
		}
	}
}

func BenchmarkInflate(b *testing.B) {
	text := sample()
	stream, f := deflate(b, newDeflater(b, 6, DefaultStrategy, true), text, Finish), NewInflater(true)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		f.Reset()
		if _, _, err := f.Inflate(text, stream); err != nil {
			b.Fatal(err)
		}
	}
}
