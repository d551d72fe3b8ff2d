package classfile

// Flags are the access flags of a class, field or method.
type Flags uint16

// The access flags (JVMS §4.1, §4.5, §4.6, §4.7.24). Some bits have a meaning for each kind of owner.
const (
	AccPublic       Flags = 0x0001
	AccPrivate      Flags = 0x0002
	AccProtected    Flags = 0x0004
	AccStatic       Flags = 0x0008
	AccFinal        Flags = 0x0010
	AccSuper        Flags = 0x0020
	AccSynchronized Flags = 0x0020
	AccVolatile     Flags = 0x0040
	AccBridge       Flags = 0x0040
	AccTransient    Flags = 0x0080
	AccVarargs      Flags = 0x0080
	AccNative       Flags = 0x0100
	AccInterface    Flags = 0x0200
	AccAbstract     Flags = 0x0400
	AccStrict       Flags = 0x0800
	AccSynthetic    Flags = 0x1000
	AccAnnotation   Flags = 0x2000
	AccEnum         Flags = 0x4000
	AccModule       Flags = 0x8000
	AccMandated     Flags = 0x8000
)

// IsPublic reports whether AccPublic is set.
func (f Flags) IsPublic() bool { return f&AccPublic != 0 }

// IsPrivate reports whether AccPrivate is set.
func (f Flags) IsPrivate() bool { return f&AccPrivate != 0 }

// IsProtected reports whether AccProtected is set.
func (f Flags) IsProtected() bool { return f&AccProtected != 0 }

// IsStatic reports whether AccStatic is set.
func (f Flags) IsStatic() bool { return f&AccStatic != 0 }

// IsFinal reports whether AccFinal is set.
func (f Flags) IsFinal() bool { return f&AccFinal != 0 }

// IsSynchronized reports whether AccSynchronized is set.
func (f Flags) IsSynchronized() bool { return f&AccSynchronized != 0 }

// IsVolatile reports whether AccVolatile is set.
func (f Flags) IsVolatile() bool { return f&AccVolatile != 0 }

// IsBridge reports whether AccBridge is set.
func (f Flags) IsBridge() bool { return f&AccBridge != 0 }

// IsTransient reports whether AccTransient is set.
func (f Flags) IsTransient() bool { return f&AccTransient != 0 }

// IsVarargs reports whether AccVarargs is set.
func (f Flags) IsVarargs() bool { return f&AccVarargs != 0 }

// IsNative reports whether AccNative is set.
func (f Flags) IsNative() bool { return f&AccNative != 0 }

// IsInterface reports whether AccInterface is set.
func (f Flags) IsInterface() bool { return f&AccInterface != 0 }

// IsAbstract reports whether AccAbstract is set.
func (f Flags) IsAbstract() bool { return f&AccAbstract != 0 }

// IsSynthetic reports whether AccSynthetic is set.
func (f Flags) IsSynthetic() bool { return f&AccSynthetic != 0 }

// IsAnnotation reports whether AccAnnotation is set.
func (f Flags) IsAnnotation() bool { return f&AccAnnotation != 0 }

// IsEnum reports whether AccEnum is set.
func (f Flags) IsEnum() bool { return f&AccEnum != 0 }
