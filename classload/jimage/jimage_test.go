package jimage

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"jvm.example/jvm/internal/jdk/jdktest"
)

func TestReadsInstalledImages(t *testing.T) {
	for _, j := range jdktest.All(t) {
		t.Run(j.Version, func(t *testing.T) {
			image, err := Open(j.Modules())
			if err != nil {
				t.Fatal(err)
			}
			classes := 0
			for module, name := range image.Resources() {
				content, ok := image.Find(module, name)
				if !ok {
					t.Fatalf("%s/%s is listed but not found", module, name)
				}
				if strings.HasSuffix(name, ".class") && classes < 5000 {
					if classes++; !bytes.HasPrefix(content, []byte{0xCA, 0xFE, 0xBA, 0xBE}) {
						t.Fatalf("%s/%s is not a class file", module, name)
					}
				}
			}
			if classes < 5000 {
				t.Errorf("only %d classes are listed", classes)
			}
			for pkg, want := range map[string]string{
				"java/lang": "java.base", "java/util/logging": "java.logging", "java": "", "java.lang": "", "no/such": "", "": "",
			} {
				if got := image.ModuleOf(pkg); got != want {
					t.Errorf("ModuleOf(%q) = %q, want %q", pkg, got, want)
				}
			}
			if _, ok := image.Find("java.sql", "java/lang/Object.class"); ok {
				t.Error("found a class in the wrong module")
			}
			const name = "java/lang/String.class"
			loc, _ := image.locate("java.base", name)
			if n := testing.AllocsPerRun(10, func() { image.Find("java.base", name) }); n != 0 && loc[attrCompressedSize] == 0 {
				t.Errorf("Find allocates %v times for an uncompressed resource", n)
			}
			if err := image.Close(); err != nil {
				t.Error(err)
			}
		})
	}
}

const sampleContent = "content, content, content"

// sample builds an image of one resource, Object.class, compressed by plugin.
func sample(plugin string) []byte {
	words := func(values ...uint32) []byte {
		encoded, _ := binary.Append(nil, binary.NativeEndian, values)
		return encoded
	}
	names := "\x00java.base\x00java/lang\x00Object\x00class\x00" + plugin + "\x00"
	at := func(name string) byte { return byte(strings.Index(names, name)) }

	stored := bytes.NewBuffer(append(words(compressedMagic, 0, 0, 0, 0, uint32(at(plugin)), 0), 1))
	w := zlib.NewWriter(stored)
	_, _ = w.Write([]byte(sampleContent)) // a bytes.Buffer does not fail
	_ = w.Close()
	loc := []byte{
		attrModule << 3, at("java.base"), attrParent << 3, at("java/lang"), attrBase << 3, at("Object"),
		attrExtension << 3, at("class"), attrCompressedSize << 3, byte(stored.Len()), attrSize << 3, byte(len(sampleContent)), attrEnd,
	}
	index := words(magic, version, 0, 1, 1, uint32(len(loc)), uint32(len(names)), ^uint32(0), 0)
	return slices.Concat(index, loc, []byte(names), stored.Bytes())
}

func TestExpandsZipResources(t *testing.T) {
	image, err := parse(sample("zip"))
	if err != nil {
		t.Fatal(err)
	}
	if content, _ := image.Find("java.base", "java/lang/Object.class"); string(content) != sampleContent {
		t.Errorf("got %q", content)
	}
}

func TestOpenNamesTheFault(t *testing.T) {
	good := sample("zip")
	for want, file := range map[string][]byte{
		"not a jimage file":               good[:5],
		"unsupported jimage version":      slices.Concat(good[:4], good[:24]),
		"index is truncated":              good[:40],
		"resource is truncated":           good[:len(good)-1],
		`"compact-cp" is not supported; `: sample("compact-cp"),
	} {
		path := filepath.Join(t.TempDir(), "modules")
		if err := os.WriteFile(path, file, 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDamagedImagesStayInBounds(t *testing.T) {
	random, good, opened := rand.New(rand.NewPCG(1, 2)), sample("zip"), 0
	for range 3000 {
		file := slices.Clone(good)
		for range 2 {
			file[random.IntN(len(file))] = byte(random.Uint32())
		}
		image, err := parse(file)
		if err != nil {
			continue
		}
		opened++
		for module, name := range image.Resources() {
			image.Find(module, name)
			image.ModuleOf(name)
		}
	}
	if opened == 0 {
		t.Error("no damaged image got past the header")
	}
}
