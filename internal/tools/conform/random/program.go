// Package random makes valid random programs for the engines to be compared on, and shrinks them.
//
// A program is a class R whose methods are trees of typed pieces of bytecode, so a piece can be swapped for any
// other of its type. It always ends, and folds all that it computes into a hash, on which every JVM must agree.
// The Java sources in support/ give it inputs and classes to use, and run it. The package starts no VM.
package random

import (
	"embed"
	"fmt"
	"iter"
	"slices"
	"strings"

	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/classfile/classasm"
)

//go:embed support
var support embed.FS

// Support returns the Java sources that programs need, by file name. Their main class is Driver.
func Support() (map[string][]byte, error) {
	sources := map[string][]byte{}
	entries, err := support.ReadDir("support")
	for i := 0; i < len(entries) && err == nil; i++ {
		sources[entries[i].Name()], err = support.ReadFile("support/" + entries[i].Name())
	}
	return sources, err
}

// ExportsOption is the VM option that lets programs use the library's internal Unsafe.
const ExportsOption = "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED"

// Program is a class with a method run, and the methods that this leads to.
type Program struct{ run *method }

type method struct {
	flags      classfile.Flags
	name       string
	parameters []kind
	result     kind
	inFace     bool // the interface Face declares it
	locals     int
	body       *tree // leaves the result on the stack
	weight     int   // how many times a round can afford to call it
}

func (m *method) descriptor() string {
	var parameters string
	for _, k := range m.parameters {
		parameters += k.descriptor()
	}
	return "(" + parameters + ")" + m.result.descriptor()
}

// tree is a piece of code that pushes one value, or none if its kind is void.
type tree struct {
	kind     kind
	text     string // in classasm's syntax, with a hole for each child
	children []*tree
	callee   *method  // that the text calls
	exits    []string // the labels outside the tree that the text jumps to
	spare    int      // slots of the stack that the text fills under its children
}

const hole = "{}"

func leaf(k kind, text string) *tree { return &tree{kind: k, text: text} }

func branch(k kind, text string, children ...*tree) *tree {
	return &tree{kind: k, text: text, children: children}
}

func (t *tree) write(code *strings.Builder) {
	rest := t.text
	for _, child := range t.children {
		var before string
		before, rest, _ = strings.Cut(rest, hole)
		code.WriteString(before)
		child.write(code)
	}
	code.WriteString(rest)
}

// stack returns an upper bound of the slots that a tree needs.
func (t *tree) stack() int {
	const own = 4 // what a text pushes on top of its children
	most, under := 0, 0
	for _, child := range t.children {
		most = max(most, under+child.stack())
		under += child.kind.slots()
	}
	return max(most, under+own) + t.spare
}

// all yields a tree and those below it, parents first. A tree may be changed when it is yielded.
func (t *tree) all() iter.Seq[*tree] { return func(yield func(*tree) bool) { t.visit(yield) } }

func (t *tree) visit(yield func(*tree) bool) bool {
	return yield(t) && !slices.ContainsFunc(t.children, func(child *tree) bool { return !child.visit(yield) })
}

// methods returns those that run leads to.
func (p *Program) methods() []*method {
	methods := []*method{p.run}
	for i := 0; i < len(methods); i++ {
		for t := range methods[i].body.all() {
			if t.callee != nil && !slices.Contains(methods, t.callee) {
				methods = append(methods, t.callee)
			}
		}
	}
	return methods
}

func (m *method) code() string {
	var code strings.Builder
	fmt.Fprintf(&code, ".limits %d %d, .lines, ", m.body.stack(), m.locals)
	m.body.write(&code)
	fmt.Fprintf(&code, ", %sreturn", m.result.prefix())
	return code.String()
}

// version is the last that needs no stack maps.
const version = classfile.Java6 - 1

// Classes returns the source of the program's classes, in the order in which to define them. R is the last.
func (p *Program) Classes() []classasm.Class {
	const public = classfile.AccPublic
	face := classasm.Class{Major: version, Flags: public | classfile.AccInterface | classfile.AccAbstract, Name: "Face"}
	r := classasm.Class{Major: version, Flags: public | classfile.AccSuper, Name: "R", Super: "Node", Interfaces: []string{"java/lang/Runnable"}}
	declared := map[string]bool{"<init>()V": true} // the constructors that probes ask for are all alike
	for _, m := range p.methods() {
		if declared[m.name+m.descriptor()] {
			continue
		}
		declared[m.name+m.descriptor()] = true
		r.Methods = append(r.Methods, classasm.Member{Flags: m.flags, Name: m.name, Descriptor: m.descriptor(), Code: m.code()})
		if m.inFace {
			face.Methods = append(face.Methods, classasm.Member{Flags: public | classfile.AccAbstract, Name: m.name, Descriptor: m.descriptor()})
		}
	}
	declareOperands(&r)
	if len(face.Methods) == 0 {
		return []classasm.Class{r}
	}
	r.Interfaces = append(r.Interfaces, face.Name)
	return []classasm.Class{face, r}
}

// The names of R's fields. There is one of each name for each kind.
const (
	plainField     = "plain"
	volatileField  = "volatile"
	staticField    = "static"
	staticVolatile = "staticVolatile"
	constantField  = "constant"
)

func fieldFlags(name string) classfile.Flags {
	switch name {
	case plainField:
		return 0
	case volatileField:
		return classfile.AccVolatile
	case staticField:
		return classfile.AccStatic
	case staticVolatile:
		return classfile.AccStatic | classfile.AccVolatile
	}
	return classfile.AccPublic | classfile.AccStatic | classfile.AccFinal
}

// declareOperands gives a class the fields and the constants that its methods name, and code that sets the fields.
func declareOperands(r *classasm.Class) {
	var instances, statics string
	seen := map[string]bool{}
	declare := func(field string) {
		name, descriptor, _ := strings.Cut(strings.TrimPrefix(field, "R."), ":")
		flags := fieldFlags(name)
		r.Fields = append(r.Fields, classasm.Member{Flags: flags, Name: name, Descriptor: descriptor})
		switch k := kindOf(descriptor); {
		case name == "self":
			statics += "new R, dup, invokespecial R.<init>:()V, putstatic " + field + ", "
		case field == unsafeField:
			statics += "invokestatic " + unsafeClass + ".getUnsafe:()" + descriptor + ", putstatic " + field + ", "
		case flags.IsStatic():
			statics += k.input() + ", putstatic " + field + ", "
		case k == self:
			instances += "aload_0, dup, putfield " + field + ", "
		default:
			instances += "aload_0, " + k.input() + ", putfield " + field + ", "
		}
		seen[field] = true
	}
	declare("R.self:LR;")
	for _, m := range r.Methods {
		for statement := range strings.SplitSeq(m.Code, ", ") {
			switch instruction, operand, _ := strings.Cut(statement, " "); {
			case instruction == "ldc":
				r.Constants = append(r.Constants, operand)
			case strings.HasPrefix(operand, "R.") && !strings.HasPrefix(instruction, "invoke") && !seen[operand]:
				declare(operand)
			}
		}
	}
	r.Methods = append(r.Methods,
		classasm.Member{Name: "<init>", Descriptor: "()V", Code: "aload_0, iconst_5, invokespecial Node.<init>:(I)V, " + instances + "return"},
		classasm.Member{Flags: classfile.AccStatic, Name: "<clinit>", Descriptor: "()V", Code: statics + "return"})
}

// Listing returns the code of the program's methods, an instruction a line.
func (p *Program) Listing() string {
	var listing strings.Builder
	for _, m := range p.methods() {
		for _, word := range []struct {
			flag classfile.Flags
			text string
		}{{classfile.AccStatic, "static "}, {classfile.AccSynchronized, "synchronized "}} {
			if m.flags&word.flag != 0 {
				listing.WriteString(word.text)
			}
		}
		fmt.Fprintf(&listing, "R.%s%s\n", m.name, m.descriptor())
		for statement := range strings.SplitSeq(m.code(), ",") {
			switch statement = strings.TrimSpace(statement); {
			case statement == "" || strings.HasPrefix(statement, ".li"):
			case strings.HasSuffix(statement, ":"):
				fmt.Fprintf(&listing, "  %s\n", statement)
			default:
				fmt.Fprintf(&listing, "    %s\n", statement)
			}
		}
	}
	return listing.String()
}
