package main

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// expansion is the code of one form or routine, while it is being written.
type expansion struct {
	*function
	*scope
	state
	lines   []string
	names   map[string]int  // how many variables have had each name
	fixed   map[string]bool // the variables that never change
	step    map[string]constant.Value
	hasCase bool // a switch has had a case for the step
}

// state is what depends on the path taken through a case.
type state struct {
	stack  stack
	before stack // what rewind goes back to
	offset int   // of the current step from the variable bcp, in bytes
	ended  bool  // the path has left the case, or the function being inlined
}

// scope is one inlined call.
type scope struct {
	values    map[types.Object]expr
	types     map[*types.TypeParam]types.Type
	signature *types.Signature
	depth     int // of ifs and loops that are left for run time

	results  []expr
	returned bool
	exit     string // the label after the body, if a return has to jump there
	head     int    // the line that is kept for declaring the results in that event
}

func (f *function) newExpansion() *expansion {
	x := &expansion{function: f, names: map[string]int{"op": 1, "fetch": 1}, fixed: map[string]bool{}}
	for _, name := range f.pkg.Scope().Names() {
		if _, ok := f.pkg.Scope().Lookup(name).(*types.Var); ok {
			x.names[name] = 1
		}
	}
	return x
}

func (x *expansion) emit(format string, args ...any) {
	x.lines = append(x.lines, fmt.Sprintf(format, args...))
}

// fresh returns a name that the case does not have yet.
func (x *expansion) fresh(name string) string {
	if x.names[name]++; x.names[name] == 1 {
		return name
	}
	return fmt.Sprint(name, x.names[name])
}

// hold evaluates e now, for use later.
func (x *expansion) hold(name string, e expr) expr {
	if e.value != nil || x.fixed[e.text] {
		return e
	}
	name = x.fresh(name)
	x.fixed[name] = true
	x.emit("%s := %s", name, e.text)
	return expr{text: name}
}

// declare gives a variable of the source its first value.
func (x *expansion) declare(variable types.Object, e expr) {
	if !x.assigned[variable] {
		x.values[variable] = x.hold(variable.Name(), e)
		return
	}
	name := x.fresh(variable.Name())
	if e.value != nil {
		e = conversion(x.typeName(variable.Type()), e)
	}
	x.emit("%s := %s", name, e.text)
	x.values[variable] = expr{text: name}
}

// inline expands a call, and returns its results. The arguments of a function that is only a return are pasted in.
func (x *expansion) inline(decl *ast.FuncDecl, typeArgs []types.Type, args []expr) []expr {
	caller := x.scope
	signature := x.Defs[decl.Name].Type().(*types.Signature)
	x.scope = &scope{values: map[types.Object]expr{}, types: map[*types.TypeParam]types.Type{}, signature: signature}
	defer func() { x.scope = caller }()
	for i, t := range typeArgs {
		x.types[signature.TypeParams().At(i)] = t
	}
	_, isExpression := decl.Body.List[0].(*ast.ReturnStmt)
	for i, arg := range args {
		if isExpression {
			x.values[signature.Params().At(i)] = arg
		} else {
			x.declare(signature.Params().At(i), arg)
		}
	}
	x.head = len(x.lines)
	x.emit("")
	x.statements(decl.Body.List)
	if x.exit != "" {
		x.emit("}\n%s:", x.exit)
	}
	if x.returned || x.exit != "" {
		x.ended = false
	}
	return x.results
}

// ret expands a return. Only where the code may return at several places do the results need variables.
func (x *expansion) ret(results []expr) {
	if x.depth == 0 && x.exit == "" {
		x.results, x.returned, x.ended = results, true, true
		return
	}
	if x.exit == "" {
		x.labels++
		x.exit = fmt.Sprint("done", x.labels)
		for result := range x.signature.Results().Variables() {
			name := x.fresh("result")
			x.fixed[name] = true
			x.results = append(x.results, expr{text: name})
			x.lines[x.head] += fmt.Sprintf("var %s %s\n", name, x.typeName(result.Type()))
		}
		x.lines[x.head] += "{"
	}
	for i, result := range results {
		x.emit("%s = %s", x.results[i].text, result.text)
	}
	if x.depth > 0 {
		x.emit("goto %s", x.exit)
	}
	x.ended = true
}

var identifier = regexp.MustCompile(`\.?\w+`)

// code returns the finished code, without the variables that nothing has used.
func (x *expansion) code() string {
	var kept []string
	used := map[string]bool{}
	for _, line := range slices.Backward(x.lines) {
		if name, _, _ := strings.Cut(line, " := "); line == "" || x.fixed[name] && !used[name] {
			continue
		}
		for _, word := range identifier.FindAllString(line, -1) {
			used[word] = true
		}
		kept = append(kept, line+"\n")
	}
	slices.Reverse(kept)
	return strings.Join(kept, "")
}
