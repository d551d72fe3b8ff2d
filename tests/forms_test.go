package tests

import (
	"fmt"
	"strings"
	"testing"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile/classasm"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/tools/conform/random"
	"jvm.example/jvm/internal/vm"
)

// A probe goes straight to its instructions, and nothing before them can throw. So whatever the first of their
// cells holds when the probe is called, the engine dispatches on: at first a standard opcode, and later a form.
func TestEachEngineExecutesEveryForm(t *testing.T) {
	t.Parallel()
	requireTemplateEngine(t)
	support := compileSupport(t)
	var want []outcome
	for _, options := range []string{"--engine=zero", "-Xint", "-Xint --cpu=baseline", "-Xcomp"} {
		m := boot(t, nil, append(strings.Fields(options), random.ExportsOption, "-cp", support, "Driver")...)
		var p prober
		if err := m.Main.Do(p.probeAll); err != nil {
			t.Fatalf("%s: %v", options, err)
		}
		if want == nil {
			want = p.outcomes
		}
		for i, got := range p.outcomes {
			if got != want[i] {
				t.Fatalf("%s: the probe of %v gives hash %x, and %x on zero", options, got.form, got.hash, want[i].hash)
			}
		}
		if options == "-Xcomp" { // it dispatches on nothing
			continue
		}
		for op := range bytecode.Op(bytecode.Forms().Len()) {
			if !p.executed[op] && !neverInACell(op, m.JDK.Feature) {
				t.Errorf("%s: %v was not executed", options, op)
			}
		}
	}
}

func neverInACell(op bytecode.Op, feature int) bool {
	switch steps := bytecode.Forms().Steps(op); {
	case len(steps) > 1:
		return false
	case steps[0].Length == 5 && steps[0].Action >= bytecode.FastInvokestatic && steps[0].Action <= bytecode.FastInvokevirtual:
		return true // an invokeinterface always selects, and the JDKs link every invokedynamic with an appendix
	case op == bytecode.FastCurrentCarrierThread:
		return feature < 21
	default:
		return steps[0].Length == 0 // only the start of fused forms
	}
}

type outcome struct {
	form bytecode.Op
	hash int64
}

// prober runs the probes on one VM.
type prober struct {
	*vm.Thread
	inputs, sink *meta.Class

	executed [bytecode.MaxForms]bool
	outcomes []outcome
}

func (p *prober) probeAll(t *vm.Thread) error {
	p.Thread = t
	var err error
	for name, class := range map[string]**meta.Class{"Inputs": &p.inputs, "Sink": &p.sink} {
		if err == nil {
			*class, err = applicationClass(t, name)
		}
	}
	forms := bytecode.Forms()
	for form := range bytecode.Op(forms.Len()) {
		seeds := 2
		if len(forms.Steps(form)) == 1 && form >= bytecode.FastIload && form <= bytecode.FastIconst {
			seeds = 40 // to meet each of iload_0 to iload_3, and the like
		}
		for seed := 0; seed < seeds && err == nil; seed++ {
			if program, ok := random.Probe(form, uint64(seed)); ok {
				err = p.run(form, program.Classes())
			}
		}
	}
	if err == nil {
		err = p.noteTheLibrarysForms()
	}
	return err
}

// define defines a program's classes in a new loader, and returns the last, initialised.
func (p *prober) define(classes []classasm.Class) (class *meta.Class, err error) {
	defined, err := defineAll(p.Thread, assemble(classes))
	if err == nil {
		class = defined[len(defined)-1]
		_, err = p.Invoke(p.inputs.DeclaredMethod("reset", "()V"))
	}
	if err == nil {
		err = p.Initialize(class)
	}
	return class, err
}

func (p *prober) run(form bytecode.Op, classes []classasm.Class) error {
	defer p.CloseScope(p.OpenScope())
	class, err := p.define(classes)
	if err != nil {
		return fmt.Errorf("the probe of %v: %w", form, err)
	}
	source := classes[len(classes)-1].Methods[1]
	probe, bci := class.DeclaredMethod(source.Name, source.Descriptor), classasm.Labels(source.Code)[random.ProbeLabel]
	if len(bytecode.Forms().Steps(form)) == 1 {
		p.executed[probe.Body().Bytecode[bci]] = true
	}

	// A form that holds a branch is fused only once the inputs have led through all of it.
	const calls = 100
	for call := range calls {
		// From the middle to near the end, references may be null, which some of the probes' inputs cannot take.
		mayBeNull := call >= calls/2 && call < calls-1
		setRound(p.Thread, p.inputs, 64*vm.Bool(mayBeNull).Int())
		if call > 0 && !mayBeNull {
			p.executed[p.Cells(probe)[bci].Op()] = true
		}
		if err := runRound(p.Thread, class, p.sink); err != nil {
			return err
		}
	}
	p.outcomes = append(p.outcomes, outcome{form, static(p.Thread, p.sink, "hash").Long()})
	return nil
}

// noteTheLibrarysForms covers the calls that only the library's own code can make. A cell gets
// one of those forms only when a call of the same constant has been linked, and so is being executed.
func (p *prober) noteTheLibrarysForms() error {
	code := `invokestatic Inputs.nextNode:()LNode;, invokestatic Library.rank:(LNode;)I, invokestatic Library.max:(I)I,
		invokestatic Library.leaf:(I)LNode;, dconst_1, iconst_1, invokestatic Library.scale:(LNode;DI)D,
		iconst_1, lconst_1, invokestatic Library.lambda:(IJ)J, `
	if p.JDK.Feature >= 21 {
		code += `new jdk/internal/misc/CarrierThreadLocal, dup, invokespecial jdk/internal/misc/CarrierThreadLocal.<init>:()V,
			invokevirtual java/lang/ThreadLocal.get:()Ljava/lang/Object;, `
	}
	class, err := p.define([]classasm.Class{classasm.Static(52, "()V", code+"return")})
	if err == nil {
		_, err = p.Invoke(class.DeclaredMethod("f", "()V"))
	}
	p.executed[bytecode.FastReturnToHost] = err == nil // which is how Invoke has got control back
	for class := range p.Classes {
		for i := range class.Methods {
			if m := &class.Methods[i]; m.Code != 0 {
				p.noteCalls(m)
			}
		}
	}
	return err
}

func (p *prober) noteCalls(m *meta.Method) {
	code, cells := m.Body().Bytecode, p.Cells(m)
	for bci := 0; bci < len(code); bci += bytecode.Length(code, bci) {
		op := cells[bci].Op()
		if op >= bytecode.FastInvokehandle && op <= bytecode.FastLinkToInterface || op == bytecode.FastCurrentCarrierThread {
			p.executed[op], p.executed[code[bci]] = true, true
		}
	}
}
