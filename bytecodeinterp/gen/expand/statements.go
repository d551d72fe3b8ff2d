package main

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

func (x *expansion) statements(list []ast.Stmt) {
	for _, s := range list {
		if !x.ended {
			x.statement(s)
		}
	}
}

func (x *expansion) statement(s ast.Stmt) {
	switch s := s.(type) {
	case nil:
	case *ast.BlockStmt:
		x.statements(s.List)
	case *ast.ExprStmt:
		if results := x.call(s.X.(*ast.CallExpr)); !x.isMacro(s.X.(*ast.CallExpr)) {
			x.emit("%s", results[0].text)
		}
	case *ast.IncDecStmt:
		x.emit("%s%s", x.expr(s.X).text, s.Tok)
	case *ast.AssignStmt:
		x.assign(s)
	case *ast.DeclStmt:
		x.declare(x.Defs[s.Decl.(*ast.GenDecl).Specs[0].(*ast.ValueSpec).Names[0]], literal(constant.MakeInt64(0)))
	case *ast.ReturnStmt:
		x.ret(x.list(s.Results))
	case *ast.IfStmt:
		x.ifStatement(s)
	case *ast.SwitchStmt:
		x.switchStatement(s)
	case *ast.ForStmt:
		x.forStatement(s)
	default:
		x.reject(s, "the generator does not know this kind of statement")
	}
}

func (x *expansion) assign(s *ast.AssignStmt) {
	values := x.list(s.Rhs)
	if s.Tok == token.DEFINE {
		for i, name := range s.Lhs {
			x.declare(x.Defs[name.(*ast.Ident)], values[i])
		}
		return
	}
	var targets []expr
	for _, target := range s.Lhs {
		switch name := types.ExprString(target); name {
		case "sp":
			x.stack = stack{}
			x.before = x.stack
			targets = append(targets, expr{text: name})
		case "bcp":
			x.offset, x.before = 0, x.stack
			targets = append(targets, expr{text: name})
		default:
			targets = append(targets, x.expr(target))
		}
	}
	x.emit("%s %s %s", join(targets), s.Tok, join(values))
}

func (x *expansion) ifStatement(s *ast.IfStmt) {
	x.statement(s.Init)
	switch condition := x.expr(s.Cond); {
	case condition.value == nil:
		x.emit("if %s {", condition.text)
		ended := x.branch(s.Body)
		if s.Else != nil {
			x.emit("} else {")
			x.ended = x.branch(s.Else) && ended
		}
		x.emit("}")
	case constant.BoolVal(condition.value):
		x.statement(s.Body)
	default:
		x.statement(s.Else)
	}
}

// branch expands code that may or may not run, and reports whether it never reaches its end.
func (x *expansion) branch(s ast.Stmt) bool {
	outer := x.state
	x.depth++
	x.statement(s)
	x.depth--
	ended := x.ended
	if !ended && (x.offset != outer.offset || x.stack.popped != outer.stack.popped || !slices.Equal(x.stack.pushed, outer.stack.pushed)) {
		x.reject(s, "only one of two paths that meet changes the stack or bcp")
	}
	x.state = outer
	return ended
}

// switchStatement expands the one clause that applies, which has to be known by now.
func (x *expansion) switchStatement(s *ast.SwitchStmt) {
	tag := constant.MakeBool(true)
	if s.Tag != nil {
		tag = x.constant(s.Tag)
	}
	for _, clause := range s.Body.List {
		clause := clause.(*ast.CaseClause)
		if clause.List == nil || slices.ContainsFunc(clause.List, func(e ast.Expr) bool {
			return constant.Compare(tag, token.EQL, x.constant(e))
		}) {
			x.hasCase = x.hasCase || s.Tag != nil
			x.statements(clause.Body)
			return
		}
	}
}

func (x *expansion) forStatement(s *ast.ForStmt) {
	x.statement(s.Init)
	head := len(x.lines)
	var condition string
	if s.Cond != nil {
		condition = x.expr(s.Cond).text
	}
	x.statement(s.Post)
	post := strings.Join(x.lines[head:], "")
	x.lines = x.lines[:head]
	x.emit("for ; %s; %s {", condition, post)
	x.branch(s.Body)
	x.emit("}")
	x.ended = s.Cond == nil
}
