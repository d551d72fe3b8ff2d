package meta

// Mark is an annotation of methods that the VM heeds in the JDK's own classes.
type Mark uint8

// The marks.
const (
	Hidden          Mark = iota // left out of stack traces
	ForceInline                 // there only to lead to the next method
	CallerSensitive             // asks which class has called it
	CompiledForm                // the code of a LambdaForm
	Scoped                      // accesses memory that another thread may free
)

var markDescriptors = [...]string{
	Hidden:          "Ljdk/internal/vm/annotation/Hidden;",
	ForceInline:     "Ljdk/internal/vm/annotation/ForceInline;",
	CallerSensitive: "Ljdk/internal/reflect/CallerSensitive;",
	CompiledForm:    "Ljava/lang/invoke/LambdaForm$Compiled;",
	Scoped:          "Ljdk/internal/misc/ScopedMemoryAccess$Scoped;",
}

// Has reports whether the method has a mark. It reads the class file only the first time.
func (m *Method) Has(mark Mark) bool {
	known, present := uint32(1)<<(2*mark), uint32(2)<<(2*mark)
	if m.marks.Load()&known == 0 {
		if m.Class.Loader.Privileged && m.Class.File.HasAnnotation(m.Attributes, markDescriptors[mark]) {
			known |= present
		}
		m.marks.Or(known)
	}
	return m.marks.Load()&present != 0
}

// IsHidden reports whether stack traces leave the method's frames out, as they do the machinery of lambdas.
func (m *Method) IsHidden() bool { return m.Class.Hidden || m.Has(Hidden) }
