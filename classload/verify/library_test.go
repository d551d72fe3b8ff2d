package verify_test

import (
	"errors"
	"path"
	"slices"
	"strings"
	"testing"

	"jvm.example/jvm/classload/jimage"
	"jvm.example/jvm/classload/verify"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/bytecode/flow"
	"jvm.example/jvm/internal/classfile"
	asm "jvm.example/jvm/internal/classfile/classasm"
	"jvm.example/jvm/internal/jdk/jdktest"
)

var errMissing = errors.New("no such class")

type class struct {
	file  *classfile.File
	super verify.Class
}

func (c *class) File() *classfile.File { return c.file }
func (c *class) Super() verify.Class   { return c.super }
func (c *class) SharesLoader() bool    { return true }

type loader struct {
	find    func(name string) ([]byte, bool)
	classes map[string]verify.Class
	asked   []string
}

func newLoader(find func(name string) ([]byte, bool)) *loader {
	return &loader{find: find, classes: map[string]verify.Class{}}
}

func (l *loader) Load(name string) (verify.Class, error) {
	l.asked = append(l.asked, name)
	return l.load(name)
}

func (l *loader) load(name string) (verify.Class, error) {
	if c := l.classes[name]; c != nil {
		return c, nil
	}
	data, ok := l.find(name)
	if !ok {
		return nil, errMissing
	}
	file, err := classfile.Parse(data)
	c := &class{file: file}
	if err == nil && name != "java/lang/Object" {
		c.super, err = l.load(file.Super)
	}
	if err != nil {
		return nil, err
	}
	l.classes[name] = c
	return c, nil
}

// javaBase returns the classes of a JDK's base module.
func javaBase(t testing.TB, modules string) (*loader, []*classfile.File) {
	image, err := jimage.Open(modules)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = image.Close() })
	l := newLoader(func(name string) ([]byte, bool) { return image.Find(image.ModuleOf(path.Dir(name)), name+".class") })
	var files []*classfile.File
	for module, resource := range image.Resources() {
		if name, ok := strings.CutSuffix(resource, ".class"); ok && module == "java.base" && name != "module-info" {
			c, err := l.load(name)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			files = append(files, c.File())
		}
	}
	return l, files
}

func TestTheClassLibraryPassesBothVerifiers(t *testing.T) {
	for _, j := range jdktest.All(t) {
		l, files := javaBase(t, j.Modules())
		inferred := 0
		for _, file := range files {
			if err := errors.Join(file.Check(uint16(44+j.Feature), true), verify.Verify(file.Name, file, l)); err != nil {
				t.Errorf("JDK %d: %v", j.Feature, err)
			}
			// Taken for an old class, it must pass by inference, unless it calls in a way that came later.
			file.Major = classfile.Java5
			if err := verify.Verify(file.Name, file, l); err == nil {
				inferred++
			} else if !strings.Contains(err.Error(), "Illegal type at constant pool entry") {
				t.Errorf("JDK %d: %v", j.Feature, err)
			}
		}
		if inferred < 4000 {
			t.Errorf("JDK %d: only %d of %d classes passed by inference", j.Feature, inferred, len(files))
		}
	}
}

func BenchmarkCheckAndVerify(b *testing.B) {
	j := jdktest.Newest(b)
	l, files := javaBase(b, j.Modules())
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		file := files[i%len(files)]
		if err := errors.Join(file.Check(uint16(44+j.Feature), true), verify.Verify(file.Name, file, l)); err != nil {
			b.Fatal(err)
		}
		l.asked = l.asked[:0]
	}
}

// FuzzVerify checks that no class panics the verifiers, and that the analyses can rely on what passes.
func FuzzVerify(f *testing.F) {
	for _, c := range instructionCases {
		for _, major := range bothVerifiers {
			f.Add(asm.Static(major, expand(c.descriptor), expand(c.code)).Bytes())
		}
	}
	for _, c := range slices.Concat(stackMapCases, inferenceCases) {
		f.Add(asm.Static(classfile.Java6, "(I)V", expand(c.code)).Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := classfile.Parse(data)
		if err != nil || file.CheckLeniently(classfile.Java17, false) != nil || verify.Verify(file.Name, file, library()) != nil {
			return
		}
		for i := range file.Methods {
			method := &file.Methods[i]
			code := file.Code(method)
			if code == nil {
				continue
			}
			analysis := flow.Analyze(file, method)
			for bci := 0; bci < len(code.Bytecode); bci += bytecode.Length(code.Bytecode, bci) {
				flow.NullMessage(file, method, bci)
				kinds, in := analysis.Kinds(bci), bytecode.Decode(code.Bytecode, bci)
				if kinds != nil && in.Op.General() == bytecode.Aload && kinds[in.Index] != flow.Reference {
					t.Errorf("aload at %d reads a local of kind %c", bci, kinds[in.Index])
				}
			}
		}
	})
}
