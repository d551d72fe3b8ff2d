package classload

import (
	"slices"

	"jvm.example/jvm/internal/classfile"
)

// injected returns the fields that the VM adds to a boot class: those of its own, and those that later JDKs declare.
func injected(file *classfile.File) []classfile.Member {
	const (
		number    = "I"
		reference = "Ljava/lang/Object;"
	)
	field := func(name, descriptor string) classfile.Member {
		return classfile.Member{Flags: classfile.AccPrivate, Name: name, Descriptor: descriptor}
	}
	var fields []classfile.Member
	switch file.Name {
	case "java/lang/Class":
		fields = append(fields, field("vmclass", number), field("protectionDomain", reference), field("signers", reference))
	case "java/lang/ClassLoader":
		// A loader keeps its named modules alive through a list that starts at vmmodules and goes on at each vmnext.
		fields = append(fields, field("vmloader", number), field("vmmodules", reference))
	case "java/lang/Module":
		fields = append(fields, field("vmmodule", number), field("vmnext", reference))
	case "java/lang/invoke/MemberName":
		fields = append(fields, field("vmtarget", number), field("vmindex", number))
	case "java/lang/invoke/ResolvedMethodName":
		fields = append(fields, field("vmtarget", number), field("vmholder", reference))
	}
	return slices.DeleteFunc(fields, func(f classfile.Member) bool {
		return slices.ContainsFunc(file.Fields, func(declared classfile.Member) bool { return declared.Name == f.Name })
	})
}
