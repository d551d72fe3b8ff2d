package intrinsics

import (
	"encoding/hex"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"jvm.example/jvm/classload/jimage"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/jdk/jdktest"
)

// A row that fits no method would go unnoticed, since the bytecode gives the same results.
func TestRowsFitTheLibrary(t *testing.T) {
	// The number of rows that are for other releases.
	unused := map[int]int{17: 3, 21: 1, 25: 1}
	for _, library := range jdktest.All(t) {
		image, err := jimage.Open(library.Modules())
		if err != nil {
			t.Fatal(err)
		}
		var missing []string
		for module, name := range image.Resources() {
			rows := New().Natives(strings.TrimSuffix(name, ".class"))
			if len(rows) == 0 {
				continue
			}
			data, _ := image.Find(module, name)
			file, err := classfile.Parse(data)
			if err != nil {
				t.Fatal(err)
			}
			for _, row := range rows {
				if !slices.ContainsFunc(file.Methods, func(m classfile.Member) bool { return row.Fits(&m) && !m.Flags.IsSynchronized() }) {
					missing = append(missing, file.Name+"."+row.Method)
				}
			}
		}
		if len(missing) != unused[library.Feature] {
			t.Errorf("JDK %s has no method for %q", library.Version, missing)
		}
		if err := image.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestGHASHIsTheSameOnEveryProcessor(t *testing.T) {
	// Test case 2 of the GCM specification: one block of ciphertext, then the lengths.
	data, _ := hex.DecodeString("0388dace60b6a392f328c2b971b2fe78" + "00000000000000000000000000000080")
	if got := ghash(element{}, element{0x66e94bd4ef8a2c3b, 0x884cfa59ca342b2e}, data, false); got != (element{0xf38cbb1ad69223dc, 0xc3457ae5b6b0f885}) {
		t.Errorf("got %x", got)
	}
	random := rand.New(rand.NewPCG(1, 2))
	word := func() uint64 { return random.Uint64() | -random.Uint64N(2) } // a word of ones has the most carries
	for range 1000 {
		y, h := element{word(), word()}, element{word(), word()}
		zeros := make([]byte, ghashBlockSize)
		if got, want := ghash(y, h, zeros, hasCarrylessMultiply()), ghash(y, h, zeros, false); got != want {
			t.Fatalf("%x times %x is %x in hardware, and %x without", y, h, got, want)
		}
	}
}
