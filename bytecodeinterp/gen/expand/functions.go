package main

import (
	"fmt"
	"go/constant"
	"strings"

	"jvm.example/jvm/internal/bytecode"
)

// function is one of the generated functions, while it is being written.
type function struct {
	*source
	strings.Builder
	routines []string // those that some case goes to
	labels   int
}

// group is the forms whose code is the same.
type group struct {
	forms []bytecode.Op
	code  string
}

// next is how the code of a case goes on with the instruction at bcp.
const next = "goto dispatch"

const signature = `(t *thread.Block, base unsafe.Pointer, env *environment) {
	var fp, locals, sp, bcp unsafe.Pointer
	var callee heap.Addr
	var op uint
`

func (f *function) printf(format string, args ...any) { fmt.Fprintf(&f.Builder, format, args...) }

// withChecks returns runWithChecks, a plain switch that runs one instruction at a time: of a fused form, only the first.
func withChecks(src *source) string {
	f := &function{source: src}
	f.printf("// runWithChecks is run for a thread that a tool is watching. It may send a message before each instruction.\n")
	f.printf("func runWithChecks%s{\n%s}\n", signature, f.routine("Resume"))
	f.printf("dispatch:\n{\n%s}\nop = fetch(bcp)\nexecute:\nswitch op {\n", f.routine("Check"))
	for _, g := range f.groups(firstInstruction) {
		f.printf("case %s: // %s\n%s", numbers(g.forms), g.title(), g.code)
	}
	f.printf("}\n")
	return f.finish()
}

func firstInstruction(steps []bytecode.Step) []bytecode.Step {
	if steps[0].Length == 0 { // the step that deals with locks is a part of its return
		return steps
	}
	return steps[:1]
}

// finish adds the routines, of which Leave comes last.
func (f *function) finish() string {
	f.printf("panic(\"a cell holds no form\")\n")
	for i := 0; i < len(f.routines); i++ {
		if name := f.routines[i]; name != "Leave" {
			f.printf("%s:\n{\n%s}\n", name, f.routine(name))
		}
	}
	f.printf("Leave:\n{\n%s}\n}\n", f.routine("Leave"))
	return f.String()
}

func (f *function) routine(name string) string {
	x := f.newExpansion()
	x.inline(f.functions[name], nil, nil)
	return x.code()
}

// groups expands the steps that are wanted of each form.
func (f *function) groups(wanted func([]bytecode.Step) []bytecode.Step) []*group {
	var groups []*group
	byCode := map[string]*group{}
	for op := range bytecode.Op(bytecode.Forms().Len()) {
		code := f.form(wanted(bytecode.Forms().Steps(op)))
		if byCode[code] == nil {
			byCode[code] = &group{code: code}
			groups = append(groups, byCode[code])
		}
		byCode[code].forms = append(byCode[code].forms, op)
	}
	return groups
}

// form returns the code for a sequence of steps.
func (f *function) form(steps []bytecode.Step) string {
	x := f.newExpansion()
	for _, step := range steps {
		if x.ended {
			panic(fmt.Sprintf("%v: a step follows one that never goes on", steps))
		}
		x.step, x.before, x.hasCase = describe(step.Action), x.stack, false
		x.inline(f.functions["Execute"], nil, nil)
		if !x.hasCase {
			panic("no case for " + step.Action.String())
		}
		x.offset += int(step.Length) * bytecode.CellSize
	}
	if !x.ended {
		x.end(next)
	}
	return x.code()
}

// describe returns the fields of gen's variable step.
func describe(action bytecode.Op) map[string]constant.Value {
	access, isAccess := action.Access()
	return map[string]constant.Value{
		"step.action":          constant.MakeInt64(int64(action)),
		"step.isSlow":          constant.MakeBool(action.IsSlow()),
		"step.fallback":        constant.MakeInt64(int64(action.Fallback())),
		"step.isAccess":        constant.MakeBool(isAccess),
		"step.access.Holder":   constant.MakeInt64(int64(access.Holder)),
		"step.access.Type":     constant.MakeInt64(int64(access.Type)),
		"step.access.Put":      constant.MakeBool(access.Put),
		"step.access.Volatile": constant.MakeBool(access.Volatile),
	}
}

// title names the first few of a group's forms.
func (g *group) title() string {
	const most = 3
	var names []string
	for _, op := range g.forms[:min(most, len(g.forms))] {
		names = append(names, op.String())
	}
	if len(g.forms) > most {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}

func numbers(forms []bytecode.Op) string {
	list := make([]string, len(forms))
	for i, op := range forms {
		list[i] = fmt.Sprint(int(op))
	}
	return strings.Join(list, ", ")
}
