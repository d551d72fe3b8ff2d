// Package explain shows how each engine carries out an instruction: the zero engine's Go, quoted from its source,
// beside the template engine's machine code, generated and disassembled. It imports both engines.
package explain

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"jvm.example/jvm/amd64"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/jdk"
	"jvm.example/jvm/internal/vm"
)

// Engines holds the code of both engines.
type Engines struct {
	source *source
	code   *amd64.InterpreterCode
}

// Open generates the template interpreter. That needs the layout of a few classes, and so a JDK, but runs no Java code.
func Open(library *jdk.JDK) (_ *Engines, err error) {
	e := new(Engines)
	if e.source, err = parseSource("engine.go", "gen/*.go"); err != nil {
		return nil, err
	}
	machine, err := vm.New(vm.Config{JDK: library, MaxHeap: 16 << 20})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, machine.Close()) }()
	t, err := machine.Attach(0)
	if err != nil {
		return nil, err
	}
	defer t.Detach()
	if err = t.Genesis(); err == nil {
		e.code, err = amd64.ListInterpreter(t)
	}
	return e, err
}

// Go returns the zero engine's cases for a form, with the functions that they call.
func (e *Engines) Go(op bytecode.Op) []string { return e.source.cases(op) }

// Machine returns the template engine's code for a form.
func (e *Engines) Machine(op bytecode.Op) (amd64.Template, amd64.Listing) {
	return e.code.Template(op), e.code.Form(op)
}

// lookUp returns the form with a name or a number. Where forms differ only in their lengths, the name may leave those out.
func lookUp(name string) (bytecode.Op, error) {
	forms := bytecode.Op(bytecode.Forms().Len())
	if number, err := strconv.ParseUint(name, 0, 64); err == nil {
		if number >= uint64(forms) {
			return 0, fmt.Errorf("there is no opcode %s: they run from 0 to %d", name, forms-1)
		}
		return bytecode.Op(number), nil
	}
	known := topicNames()
	for op := range forms {
		short, _, _ := strings.Cut(op.String(), "/")
		if strings.EqualFold(name, op.String()) || strings.EqualFold(name, short) {
			return op, nil
		}
		known = append(known, short)
	}
	return 0, fmt.Errorf("there is no opcode or topic %q.%s\nRun jvm templates for the opcodes. The topics are %s",
		name, suggest(name, known), strings.Join(topicNames(), ", "))
}

// suggest returns a sentence that offers the names nearest to a mistyped one, or nothing if none is near.
func suggest(typed string, names []string) string {
	const mostOffered = 4
	limit := 1 + min(2, len(typed)/4)
	var nearest []string
	for _, name := range names {
		d := distance(strings.ToLower(typed), strings.ToLower(name), limit)
		if d < limit {
			limit, nearest = d, nil
		}
		if d == limit && !slices.Contains(nearest, name) {
			nearest = append(nearest, name)
		}
	}
	if nearest == nil {
		nearest = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return typed == "" || !strings.Contains(name, typed) })
	}
	if len(nearest) == 0 {
		return ""
	}
	return " Did you mean " + strings.Join(nearest[:min(len(nearest), mostOffered)], " or ") + "?"
}

// distance counts the insertions, deletions, replacements and swaps that turn a into b, or is anything over limit.
func distance(a, b string, limit int) int {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" {
		return len(a) + len(b)
	}
	if limit == 0 {
		return 1
	}
	rest := min(distance(a[1:], b, limit-1), distance(a, b[1:], limit-1), distance(a[1:], b[1:], limit-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		rest = min(rest, distance(a[2:], b[2:], limit-1))
	}
	return 1 + rest
}

// Explain describes an opcode or a topic.
func (e *Engines) Explain(p *Page, subject string) error {
	for _, t := range topics() {
		if t.name == subject {
			p.title(t.name, t.hotSpot)
			p.paragraph(t.summary)
			t.show(e, p)
			return nil
		}
	}
	op, err := lookUp(subject)
	if err != nil {
		return err
	}
	p.title(op.String(), fmt.Sprintf("opcode %d", op))
	p.paragraph(Summary(op))
	if op < bytecode.NumStandard {
		p.fact("stack", StackEffect(op))
	}
	if op.IsSlow() && !p.Slow {
		var depends string
		if op, depends = typicalForm(op); depends != "" {
			depends = ", or another form " + depends
		}
		p.fact("rewrites", fmt.Sprintf("itself to %v%s", op, depends))
	}
	template, listing := e.Machine(op)
	p.fact("template", fmt.Sprintf("%s, %d bytes", strings.Join(append([]string{Transition(template)}, template.Flags...), ", "), template.Size))
	code := e.Go(op)
	if p.Expanded {
		if code, err = expanded(op); err != nil {
			return err
		}
	}
	p.sideBySide(code, p.machine(listing))
	return nil
}

// Transition names the states in which a template starts and ends. One that dispatches by itself has no one end.
func Transition(t amd64.Template) string {
	if t.Dispatches {
		return fmt.Sprintf("%v → -", t.In)
	}
	return fmt.Sprintf("%v → %v", t.In, t.Out)
}

// Templates lists the forms whose names contain one of the words, or all of them.
func (e *Engines) Templates(p *Page, words []string) error {
	var names []string
	var rows, size, cold int
	for op := range bytecode.Op(bytecode.Forms().Len()) {
		names = append(names, op.String())
		if len(words) > 0 && !slices.ContainsFunc(words, func(w string) bool { return strings.Contains(op.String(), w) }) {
			continue
		}
		if rows++; rows == 1 {
			p.line(p.Faint(fmt.Sprintf("%6s  %-11s %5s %5s  %-36s %s", "opcode", "in → out", "bytes", "cold", "flags", "name")))
		}
		t, name := e.code.Template(op), p.Name(op.String())
		if op.IsSlow() {
			name += p.Faint(" (slow)")
		}
		p.line(fmt.Sprintf("%6d  %-11s %5d %5d  %-36s %s", op, Transition(t), t.Size, t.ColdSize, strings.Join(t.Flags, " "), name))
		size, cold = size+t.Size, cold+t.ColdSize
	}
	if rows == 0 {
		return fmt.Errorf("no template has %q in its name.%s", words[0], suggest(words[0], names))
	}
	if len(words) == 0 {
		p.line(fmt.Sprintf("%d templates, with %d bytes in line and %d out of line", rows, size, cold))
	}
	return nil
}
