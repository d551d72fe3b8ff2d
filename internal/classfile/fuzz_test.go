package classfile_test

import (
	"math"
	"testing"

	"jvm.example/jvm/internal/classfile"
	asm "jvm.example/jvm/internal/classfile/classasm"
)

// FuzzDescriptor checks that a method descriptor which passes the format checks comes apart into its own pieces.
func FuzzDescriptor(f *testing.F) {
	for _, descriptor := range []string{"()V", "(IJ[[DLp/T;)[Ljava/lang/String;", "(La)b;)La(b;", "(V)V", "(L;)[", "("} {
		f.Add(descriptor, false)
		f.Add(descriptor, true)
	}
	f.Fuzz(func(t *testing.T, descriptor string, old bool) {
		class := asm.Class{Methods: []asm.Member{{Flags: classfile.AccStatic | classfile.AccNative, Name: "f", Descriptor: descriptor}}}
		if old { // names had stricter rules
			class.Major = classfile.Java5 - 1
		}
		if len(descriptor) > math.MaxUint16 || check(class.Bytes()) != nil {
			return
		}
		rebuilt, result := "(", classfile.ReturnType(descriptor)
		for parameter := range classfile.Parameters(descriptor) {
			if rebuilt += parameter; classfile.SourceName(parameter) == "void" && parameter[0] != 'L' {
				t.Errorf("%q has a parameter of type void", descriptor)
			}
		}
		if rebuilt += ")" + result; rebuilt != descriptor || classfile.SourceName(result) == "" || classfile.ParameterSlots(descriptor) > 255 {
			t.Errorf("%q comes apart as %q, with %d slots", descriptor, rebuilt, classfile.ParameterSlots(descriptor))
		}
	})
}
