// Command style checks the project's rules for statements that no stock linter has. `make lint` runs it.
//
// Each rule serves one aim: a statement does one thing, and says what its parts are.
package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/singlechecker"
)

func main() { singlechecker.Main(analyzer()) }

func analyzer() *analysis.Analyzer {
	return &analysis.Analyzer{Name: "style", Doc: "report statements that do several things at once", Run: run}
}

func run(pass *analysis.Pass) (any, error) {
	for _, file := range pass.Files {
		if ast.IsGenerated(file) {
			continue
		}
		isTest := strings.HasSuffix(pass.Fset.File(file.Pos()).Name(), "_test.go")
		ast.PreorderStack(file, nil, func(node ast.Node, parents []ast.Node) bool {
			switch node := node.(type) {
			case *ast.IfStmt:
				checkInit(pass, node.Init)
			case *ast.SwitchStmt:
				checkInit(pass, node.Init)
			case *ast.AssignStmt:
				checkAssignment(pass, node, parents[len(parents)-1])
			case *ast.CompositeLit:
				// The rows of a test's table stand right below its fields.
				isRow := isTest && node.Type == nil
				if !isRow {
					checkLiteral(pass, node)
				}
			}
			return true
		})
	}
	return nil, nil
}

// checkInit lets the statement before a condition declare variables, and nothing else.
// A change to an outer variable is easily missed there.
func checkInit(pass *analysis.Pass, init ast.Stmt) {
	assignment, isAssignment := init.(*ast.AssignStmt)
	declares := isAssignment && assignment.Tok == token.DEFINE
	if init != nil && !declares {
		pass.Reportf(init.Pos(), "a side effect inside a condition; give it a statement of its own")
	}
}

// checkAssignment reports "a, b = x, y", other than where Go has no plainer way to say it.
func checkAssignment(pass *analysis.Pass, assignment *ast.AssignStmt, parent ast.Node) {
	if len(assignment.Rhs) == 1 {
		return
	}
	left := spell(assignment.Lhs)
	right := spell(assignment.Rhs)
	_, inLoopHeader := parent.(*ast.ForStmt)
	isSwap := slices.Equal(slices.Sorted(slices.Values(left)), slices.Sorted(slices.Values(right)))
	isGotAndWant := slices.Equal(left, []string{"got", "want"})
	if !inLoopHeader && !isSwap && !isGotAndWant {
		pass.Reportf(assignment.Pos(), "several assignments in one statement; give each a line")
	}
}

func spell(expressions []ast.Expr) []string {
	texts := make([]string, len(expressions))
	for i, expression := range expressions {
		texts[i] = types.ExprString(expression)
	}
	return texts
}

// checkLiteral reports a struct literal that does not name its fields. go vet does that only for imported types.
func checkLiteral(pass *analysis.Pass, literal *ast.CompositeLit) {
	if len(literal.Elts) == 0 {
		return
	}
	literalType := pass.TypesInfo.TypeOf(literal).Underlying()
	if pointer, ok := literalType.(*types.Pointer); ok {
		literalType = pointer.Elem().Underlying()
	}
	_, isStruct := literalType.(*types.Struct)
	_, isKeyed := literal.Elts[0].(*ast.KeyValueExpr)
	if isStruct && !isKeyed {
		pass.Reportf(literal.Pos(), "a struct literal without field names; name them")
	}
}
