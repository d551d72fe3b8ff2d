package explain

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"jvm.example/jvm/amd64"
	"jvm.example/jvm/internal/assembly"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/launch"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/tools/inspect"
	"jvm.example/jvm/internal/tools/style"
	"jvm.example/jvm/internal/vm"
)

var systemLoader = &vm.MethodName{Class: "java/lang/ClassLoader", Name: "getSystemClassLoader", Descriptor: "()Ljava/lang/ClassLoader;"}

// maxMethods is how many methods one pattern may stand for.
const maxMethods = 200

// Methods shows the bytecode, the rewritten form and the stitched code of the methods that match Class.method.
// If the command runs a program, they are shown as that leaves them. If not, they are rewritten without being run.
func Methods(p *Page, pattern string, command *launch.Command) error {
	// Left to a worker, a hot method might or might not be stitched by the time a short program ends.
	command.StitchAfter = cmp.Or(command.StitchAfter, amd64.DefaultThreshold)
	machine, err := assembly.New(assembly.Options{Command: command})
	if err != nil {
		return err
	}
	if err := machine.Boot(); err != nil {
		return err
	}
	// A program may halt the VM from any thread, so the one that looks afterwards is attached beforehand.
	t, err := machine.Attach(0)
	if err != nil {
		return err
	}
	var methods []*meta.Method
	var status error
	t.Blocking(func() {
		if command.Action == launch.Run {
			status = machine.Execute()
			return
		}
		status = machine.Main.Do(func(t *vm.Thread) error {
			methods, err = rewritten(t, pattern)
			if _, thrown := errors.AsType[*vm.Exception](err); thrown {
				return err
			}
			return nil
		})
	})
	if exit, ok := errors.AsType[*vm.Exit](status); ok && exit.Status == 0 {
		status = nil
	}
	if command.Action == launch.Run {
		methods, err = find(t, pattern)
	}
	if err != nil {
		return cmp.Or(status, err)
	}
	for i, m := range methods {
		if i > 0 {
			p.line("")
		}
		p.method(t, machine, m)
	}
	return status
}

// rewritten loads the class that a pattern names, and rewrites the methods that match.
func rewritten(t *vm.Thread, pattern string) ([]*meta.Method, error) {
	loader, err := systemLoader.Call(t)
	if err != nil {
		return nil, err
	}
	class := strings.ReplaceAll(pattern[:strings.LastIndexByte(pattern, '.')], ".", "/")
	for _, usual := range [...]string{"", "java/lang/", "java/util/"} {
		found, err := t.LookUpClass(t.LoaderOf(loader.Ref()), usual+class)
		if err != nil && !t.IsA(err, meta.ClassNotFoundException) {
			return nil, err
		}
		if found != nil {
			break
		}
	}
	methods, err := find(t, pattern)
	for _, m := range methods {
		if err == nil && m.Body().Code != nil {
			err = t.RewriteAll(m)
		}
	}
	return methods, err
}

func find(t *vm.Thread, pattern string) (found []*meta.Method, _ error) {
	class, member := pattern[:strings.LastIndexByte(pattern, '.')], pattern[strings.LastIndexByte(pattern, '.')+1:]
	ofClass, wanted := inspect.NewFilter(class), inspect.NewFilter(pattern)
	var names []string
	for c := range t.Classes {
		for i := 0; i < len(c.Methods) && ofClass.Selects(&c.Methods[0]); i++ {
			if names = append(names, inspect.Symbol(c.Methods[i].Name)); wanted.Selects(&c.Methods[i]) {
				found = append(found, &c.Methods[i])
			}
		}
	}
	switch {
	case names == nil:
		return nil, fmt.Errorf("class %s was not found: give its package, and -cp or a program that loads it", class)
	case found == nil:
		return nil, fmt.Errorf("%s has no method %s.%s", class, member, suggest(member, names))
	case len(found) > maxMethods:
		return nil, fmt.Errorf("%s matches %d methods, and the limit is %d", pattern, len(found), maxMethods)
	}
	slices.SortStableFunc(found, func(a, b *meta.Method) int { return cmp.Compare(a.Class.Name, b.Class.Name) })
	return found, nil
}

func (p *Page) method(t *vm.Thread, machine *assembly.Machine, m *meta.Method) {
	code := m.Body().Code
	if code == nil {
		p.title(inspect.MethodName(m), "native or abstract: it has no bytecode")
		return
	}
	p.title(inspect.MethodName(m), fmt.Sprintf("max_locals %d, max_stack %d", code.MaxLocals, code.MaxStack))
	p.line("")
	p.bytecodes(t, m)
	if p.Engine == "zero" {
		return
	}
	p.line("")
	switch {
	case m.Kind == meta.Unprepared:
		p.line("It was never called, so there is nothing to stitch.")
	case m.Kind == meta.Native:
		p.line("An intrinsic in Go runs in its place. With -XX:-UseIntrinsics this bytecode does.")
	case machine.Template == nil:
		p.line("Only the template engine stitches.")
	default:
		listing, ok := machine.Template.ListStitched(t, m, func(m *meta.Method, bci, depth int) string {
			text := inspect.Instruction(m, bytecode.Decode(m.Body().Bytecode, bci))
			return fmt.Sprintf("%s%d: %s", strings.Repeat("› ", depth), bci, text)
		})
		if !ok {
			p.line("It is never stitched: it is too large, or has a jsr.")
			return
		}
		if machine.Template.IsStitched(m) {
			p.line(p.Heading("It got hot, and was stitched:"))
		} else {
			p.line(p.Heading("It has no stitched code of its own. If it got hot now, that would be:"))
		}
		p.lines(p.machine(listing))
	}
}

// bytecodes lists each instruction as the class file has it, and beside it what its cell now holds.
func (p *Page) bytecodes(t *vm.Thread, m *meta.Method) {
	const instructionWidth = 36
	code, line := m.Body().Code, -1
	p.line(p.Faint(fmt.Sprintf("line  bci  %-*s rewritten to", instructionWidth, "bytecode")))
	for bci := 0; bci < len(code.Bytecode); bci += bytecode.Length(code.Bytecode, bci) {
		var number, form string
		if at := m.Class.File.Line(code, bci); at != line {
			line, number = at, fmt.Sprint(at)
		}
		if m.Kind != meta.Unprepared && m.Kind != meta.Native {
			if op := t.Cells(m)[bci].Op(); op.IsSlow() {
				form = p.Faint("(still slow)")
			} else if op >= bytecode.NumStandard {
				form = p.Value(op.String())
			}
		}
		instruction := p.Name(inspect.Instruction(m, bytecode.Decode(code.Bytecode, bci)))
		p.line(fmt.Sprintf("%s %4d  %s %s", p.Faint(fmt.Sprintf("%4s", number)), bci, style.Pad(instruction, instructionWidth), form))
	}
	for _, h := range code.Handlers {
		p.line(fmt.Sprintf("handler at %d catches %s from %d up to %d", h.Target,
			cmp.Or(inspect.ClassName(m.Class.File.Pool.Class(h.CatchType)), "anything"), h.Start, h.End))
	}
}
