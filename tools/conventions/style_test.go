package conventions

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestLinesAreShort(t *testing.T) {
	const mostColumns, tabWidth = 120, 4
	for _, s := range sources(t) {
		// A struct tag and a raw string cannot be wrapped.
		unbreakable := map[int]bool{}
		ast.Inspect(s.File, func(n ast.Node) bool {
			if field, ok := n.(*ast.Field); ok && field.Tag != nil {
				unbreakable[s.line(field.Tag)] = true
			}
			if literal, ok := n.(*ast.BasicLit); ok && s.isTest() {
				for i := range strings.Count(literal.Value, "\n") {
					unbreakable[s.line(literal)+i+1] = true
				}
			}
			return true
		})
		for i, line := range strings.Split(s.text, "\n") {
			columns := utf8.RuneCountInString(line) + (tabWidth-1)*strings.Count(line, "\t")
			if columns > mostColumns && !unbreakable[i+1] {
				t.Errorf("%s:%d: the line has %d columns; wrap it at %d", s.path, i+1, columns, mostColumns)
			}
		}
	}
}

func TestEachLineHasOneAction(t *testing.T) {
	for _, s := range sources(t) {
		ast.Inspect(s.File, func(n ast.Node) bool {
			if fault := crowding(n); fault != "" {
				t.Errorf("%s:%d: %s", s.path, s.line(n), fault)
			}
			return true
		})
	}
}

// crowding says how a statement does more than one thing, or returns "" if it does not.
func crowding(n ast.Node) string {
	switch n := n.(type) {
	case *ast.IfStmt:
		if hidesAction(n.Init, n.Cond) {
			return "the first clause is not what the condition tests; give it a line of its own"
		}
		if n.Else != nil && n.Init == nil && leaves(n.Body) {
			return "the branch leaves, so drop the else"
		}
		if next, ok := n.Else.(*ast.IfStmt); ok && next.Init != nil {
			return "an else if has a first clause; start a new statement"
		}
	case *ast.SwitchStmt:
		if n.Tag == nil && hidesAction(n.Init, n.Body) || n.Tag != nil && hidesAction(n.Init, n.Tag) {
			return "the first clause is not what the switch tests; give it a line of its own"
		}
	case *ast.AssignStmt:
		if len(n.Rhs) > 1 && slices.ContainsFunc(n.Rhs, hasCall) {
			return "several assignments with a call share a line; give each its own"
		}
	}
	return ""
}

// hidesAction reports whether the first clause of a statement does more than fetch a value for its test.
func hidesAction(first ast.Stmt, test ast.Node) bool {
	if first == nil {
		return false
	}
	assignment, ok := first.(*ast.AssignStmt)
	if !ok || assignment.Tok != token.DEFINE || len(assignment.Rhs) > 1 {
		return true
	}
	tested := false
	ast.Inspect(test, func(n ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok {
			tested = tested || slices.ContainsFunc(assignment.Lhs, func(e ast.Expr) bool {
				return types.ExprString(e) == name.Name
			})
		}
		return true
	})
	return !tested
}

// leaves reports whether a block ends by returning or jumping.
func leaves(block *ast.BlockStmt) bool {
	if len(block.List) == 0 {
		return false
	}
	switch block.List[len(block.List)-1].(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return true
	}
	return false
}

// hasCall reports whether an expression calls anything but len or a conversion to a basic type.
func hasCall(e ast.Expr) (found bool) {
	ast.Inspect(e, func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok {
			name := types.ExprString(call.Fun)
			_, converts := types.Universe.Lookup(name).(*types.TypeName)
			found = found || name != "len" && !converts
		}
		return true
	})
	return found
}

func TestEachPackageHasAComment(t *testing.T) {
	documented := map[string]bool{}
	for _, s := range sources(t) {
		if !s.isTest() {
			documented[s.folder()] = documented[s.folder()] || s.Doc != nil
		}
	}
	for folder, ok := range documented {
		if !ok {
			t.Errorf("%s: the package needs a comment that gives its job and its invariants", folder)
		}
	}
}
