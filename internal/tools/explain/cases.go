package explain

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"iter"
	"slices"
	"strconv"
	"strings"

	"jvm.example/jvm/bytecodeinterp"
	"jvm.example/jvm/internal/bytecode"
)

// source is some of the zero engine's Go files, parsed.
type source struct {
	fset      *token.FileSet
	lines     map[*token.File][]string
	functions map[string]*ast.FuncDecl
	clauses   map[string]*ast.CaseClause // of the switches on step.action, by the key of each action
}

func parseSource(patterns ...string) (*source, error) {
	s := &source{token.NewFileSet(), map[*token.File][]string{}, map[string]*ast.FuncDecl{}, map[string]*ast.CaseClause{}}
	for _, pattern := range patterns {
		names, err := fs.Glob(bytecodeinterp.Source, pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			text, err := bytecodeinterp.Source.ReadFile(name)
			if err != nil {
				return nil, err
			}
			file, err := parser.ParseFile(s.fset, "bytecodeinterp/"+name, text, parser.ParseComments|parser.SkipObjectResolution)
			if err != nil {
				return nil, err
			}
			s.lines[s.fset.File(file.Pos())] = strings.Split(string(text), "\n")
			ast.Inspect(file, s.index)
		}
	}
	return s, nil
}

func (s *source) index(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.FuncDecl:
		s.functions[node.Name.Name] = node
	case *ast.SwitchStmt:
		if tag, ok := node.Tag.(*ast.SelectorExpr); !ok || tag.Sel.Name != "action" {
			break
		}
		for _, statement := range node.Body.List {
			for _, e := range statement.(*ast.CaseClause).List {
				if constant, ok := e.(*ast.SelectorExpr); ok {
					s.clauses[key(constant.Sel.Name)] = statement.(*ast.CaseClause)
				}
			}
		}
	}
	return true
}

// key is the same for an action's mnemonic and for the name of its constant: fast_if_icmpeq and FastIfIcmpeq.
func key(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

func (s *source) fileOf(node ast.Node) string { return s.fset.File(node.Pos()).Name() }

// quote returns the lines of a node, with a function's comment, and with spaces for tabs.
func (s *source) quote(node ast.Node) (quoted []string) {
	file, start := s.fset.File(node.Pos()), node.Pos()
	if f, ok := node.(*ast.FuncDecl); ok && f.Doc != nil {
		start = f.Doc.Pos()
	}
	lines := s.lines[file][file.Line(start)-1 : file.Line(node.End())]
	indent := lines[0][:len(lines[0])-len(strings.TrimLeft(lines[0], "\t"))]
	for _, line := range lines {
		quoted = append(quoted, strings.ReplaceAll(strings.TrimPrefix(line, indent), "\t", "    "))
	}
	return quoted
}

// maxExcerpt is the length in lines from which an excerpt takes in no more of the functions that it calls.
const maxExcerpt = 24

// primitives is the file of the functions whose real code the generator supplies.
const primitives = "bytecodeinterp/gen/machine.go"

// excerpt quotes some nodes, and then the functions of their files that they lead to, the nearest first.
func (s *source) excerpt(roots ...ast.Node) (lines []string) {
	queue, file := slices.Clone(roots), ""
	for i := 0; i < len(queue); i++ {
		node, quoted := queue[i], s.quote(queue[i])
		if i >= len(roots) && len(lines)+len(quoted) > maxExcerpt {
			continue
		}
		if i > 0 {
			lines = append(lines, "")
		}
		if s.fileOf(node) != file {
			file = s.fileOf(node)
			lines = append(lines, "// "+file)
		}
		lines = append(lines, quoted...)
		for callee := range s.callees(node) {
			if s.fileOf(callee) == file && file != primitives && !slices.Contains(queue, ast.Node(callee)) {
				queue = append(queue, callee)
			}
		}
	}
	return lines
}

func (s *source) callees(node ast.Node) iter.Seq[*ast.FuncDecl] {
	return func(yield func(*ast.FuncDecl) bool) {
		for inner := range ast.Preorder(node) {
			call, ok := inner.(*ast.CallExpr)
			if !ok {
				continue
			}
			function := call.Fun
			switch generic := function.(type) {
			case *ast.IndexExpr:
				function = generic.X
			case *ast.IndexListExpr:
				function = generic.X
			}
			if name, ok := function.(*ast.Ident); ok && s.functions[name.Name] != nil && !yield(s.functions[name.Name]) {
				return
			}
		}
	}
}

// named returns the functions with the given names.
func (s *source) named(names ...string) (nodes []ast.Node) {
	for _, name := range names {
		if s.functions[name] == nil {
			panic("the zero engine has no function " + name)
		}
		nodes = append(nodes, s.functions[name])
	}
	return nodes
}

// cases quotes what the generator starts from for each step of a form.
func (s *source) cases(op bytecode.Op) []string {
	var roots []ast.Node
	for _, step := range bytecode.Forms().Steps(op) {
		for _, node := range s.caseOf(step.Action) {
			if !slices.Contains(roots, node) {
				roots = append(roots, node)
			}
		}
	}
	return s.excerpt(roots...)
}

func (s *source) caseOf(action bytecode.Op) []ast.Node {
	switch access, isAccess := action.Access(); {
	case s.clauses[key(action.String())] != nil:
		return []ast.Node{s.clauses[key(action.String())]}
	case isAccess && access.Put:
		return s.named("put", "popHolder")
	case isAccess:
		return s.named("get", "popHolder")
	case action.IsSlow():
		cases := s.named("rewrite")[0].(*ast.FuncDecl).Body.List[0].(*ast.SwitchStmt).Body.List
		return []ast.Node{cases[len(cases)-1]} // the default
	case action.Fallback() != bytecode.Nop:
		return s.named("fallBack")
	}
	panic("the zero engine has no case for " + action.String())
}

// expanded quotes what the generator has made of a form's cases, in the function run.
func expanded(op bytecode.Op) ([]string, error) {
	s, err := parseSource("run_gen.go")
	if err != nil {
		return nil, err
	}
	// The shared switch comes first, and gives the label of the form's code.
	number, label := strconv.Itoa(int(op)), ""
	for node := range ast.Preorder(s.functions["run"]) {
		if clause, ok := node.(*ast.CaseClause); ok && slices.ContainsFunc(clause.List, func(e ast.Expr) bool {
			literal, ok := e.(*ast.BasicLit)
			return ok && literal.Value == number
		}) {
			label = clause.Body[0].(*ast.BranchStmt).Label.Name
		}
		if labelled, ok := node.(*ast.LabeledStmt); ok && labelled.Label.Name == label {
			return s.excerpt(labelled), nil
		}
	}
	return nil, fmt.Errorf("%v has no case of its own in run", op)
}
