package main

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// expr is an expanded expression. Whatever statements it needed have been emitted.
type expr struct {
	text     string
	value    constant.Value // nil unless the generator knows it
	operator int            // the precedence of its outermost operator, or 0 if it has none
}

func literal(v constant.Value) expr { return expr{text: v.ExactString(), value: v} }

// under returns the text of e as the operand of an operator with the given precedence.
func (e expr) under(precedence int) string {
	if e.operator != 0 && e.operator < precedence {
		return "(" + e.text + ")"
	}
	return e.text
}

func conversion(to string, e expr) expr {
	if to[0] == '*' {
		to = "(" + to + ")"
	}
	return expr{text: to + "(" + e.text + ")"}
}

func join(list []expr) string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = e.text
	}
	return strings.Join(texts, ", ")
}

// list expands expressions from left to right. One call may give them all.
func (x *expansion) list(list []ast.Expr) []expr {
	var values []expr
	for _, e := range list {
		if call, ok := e.(*ast.CallExpr); ok {
			values = append(values, x.call(call)...)
		} else {
			values = append(values, x.expr(e))
		}
	}
	return values
}

func (x *expansion) constant(e ast.Expr) constant.Value {
	value := x.expr(e).value
	if value == nil {
		x.reject(e, "this has to be a constant")
	}
	return value
}

func (x *expansion) expr(e ast.Expr) expr {
	switch e := e.(type) {
	case *ast.BasicLit:
		return expr{text: e.Value, value: x.Types[e].Value}
	case *ast.CompositeLit: // only ever a zero value
		return expr{text: x.typeName(x.TypeOf(e)) + "{}"}
	case *ast.ParenExpr:
		return x.expr(e.X)
	case *ast.Ident:
		return x.name(e)
	case *ast.SelectorExpr:
		if value, ok := x.step[types.ExprString(e)]; ok {
			return literal(value)
		}
		return expr{text: x.expr(e.X).under(token.HighestPrec) + "." + e.Sel.Name, value: x.Types[e].Value}
	case *ast.StarExpr:
		return expr{text: "*" + x.expr(e.X).under(token.UnaryPrec), operator: token.UnaryPrec}
	case *ast.UnaryExpr:
		operand := x.expr(e.X)
		result := expr{text: e.Op.String() + operand.under(token.HighestPrec), operator: token.UnaryPrec}
		if operand.value != nil {
			result.value = constant.UnaryOp(e.Op, operand.value, 0)
		}
		return result
	case *ast.BinaryExpr:
		return x.binary(e)
	case *ast.CallExpr:
		return x.call(e)[0]
	}
	x.reject(e, "the generator does not know this kind of expression")
	return expr{}
}

func (x *expansion) name(e *ast.Ident) expr {
	if value, ok := x.values[x.Uses[e]]; ok {
		return value
	}
	switch e.Name {
	case "sp":
		x.commit()
	case "bcp":
		return plus("bcp", x.offset)
	}
	if c, ok := x.Uses[e].(*types.Const); ok && c.Pkg() == x.pkg {
		return literal(c.Val())
	}
	return expr{text: e.Name, value: x.Types[e].Value}
}

func (x *expansion) binary(e *ast.BinaryExpr) expr {
	left := x.expr(e.X)
	isLogical := e.Op == token.LAND || e.Op == token.LOR
	if isLogical && left.value != nil {
		if constant.BoolVal(left.value) == (e.Op == token.LOR) {
			return left
		}
		return x.expr(e.Y)
	}
	lines := len(x.lines)
	right := x.expr(e.Y)
	if isLogical && slices.ContainsFunc(x.lines[lines:], func(line string) bool { return line != "" }) {
		x.reject(e.Y, "this needs statements, but may not be evaluated")
	}
	if left.value != nil && right.value != nil {
		switch e.Op {
		case token.EQL, token.NEQ:
			return literal(constant.MakeBool(constant.Compare(left.value, e.Op, right.value)))
		case token.ADD, token.SUB, token.MUL:
			return literal(constant.BinaryOp(left.value, e.Op, right.value))
		}
	}
	precedence := e.Op.Precedence()
	return expr{text: left.under(precedence) + " " + e.Op.String() + " " + right.under(precedence+1), operator: precedence}
}

// callee returns the name of the function that is called, if it is one of gen's.
func (x *expansion) callee(call *ast.CallExpr) *ast.Ident {
	function := call.Fun
	switch instance := function.(type) {
	case *ast.IndexExpr:
		function = instance.X
	case *ast.IndexListExpr:
		function = instance.X
	}
	if name, ok := function.(*ast.Ident); ok && x.Uses[name].Pkg() == x.pkg && name.Name != "acquire" {
		return name
	}
	return nil
}

func (x *expansion) isMacro(call *ast.CallExpr) bool { return x.callee(call) != nil }

func (x *expansion) call(call *ast.CallExpr) []expr {
	if function := x.Types[call.Fun]; function.IsType() {
		return []expr{conversion(x.typeName(function.Type), x.expr(call.Args[0]))}
	}
	if types.ExprString(call.Fun) == "unsafe.Sizeof" {
		size := types.SizesFor("gc", "amd64").Sizeof(x.substitute(x.TypeOf(call.Args[0])))
		return []expr{literal(constant.MakeInt64(size))}
	}
	name := x.callee(call)
	if name == nil {
		return []expr{{text: x.expr(call.Fun).text + "(" + join(x.list(call.Args)) + ")"}}
	}
	var typeArgs []types.Type
	for t := range x.Instances[name].TypeArgs.Types() {
		typeArgs = append(typeArgs, x.substitute(t))
	}
	args := x.list(call.Args)
	if results, ok := x.primitive(name.Name, typeArgs, args); ok {
		return results
	}
	return x.inline(x.functions[name.Name], typeArgs, args)
}

// substitute replaces the type parameters in t with the arguments of the current call.
func (x *expansion) substitute(t types.Type) types.Type {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return x.types[t]
	case *types.Pointer:
		return types.NewPointer(x.substitute(t.Elem()))
	default:
		return t
	}
}

func (x *expansion) typeName(t types.Type) string {
	return types.TypeString(x.substitute(t), (*types.Package).Name)
}
