package main

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"time"

	"golang.org/x/tools/go/packages"

	"wikitool/internal/query/code"
)

// scoreCalls compares the direct calls in a Go module with those that go/packages finds.
func scoreCalls(root string) error {
	root, err := filepath.Abs(root)
	if err != nil {
		return err
	}
	start := time.Now()
	s, err := snapshotOf(root)
	if err != nil {
		return err
	}
	g, err := code.Load(context.Background(), s, false)
	if err != nil {
		return err
	}
	own := time.Since(start)

	start = time.Now()
	fset := token.NewFileSet()
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Dir: root, Tests: true, Fset: fset}, "./...")
	if err != nil {
		return err
	}
	type place struct {
		file string
		line int
	}
	at := func(pos token.Pos) place {
		p := fset.PositionFor(pos, false)
		file, _ := filepath.Rel(root, p.Filename)
		return place{file: filepath.ToSlash(file), line: p.Line}
	}
	want := map[[2]place]bool{}
	covered := map[string]bool{}
	for _, pkg := range loaded {
		for _, file := range pkg.Syntax {
			covered[at(file.Package).file] = true
			var from token.Pos
			var end token.Pos
			ast.Inspect(file, func(n ast.Node) bool {
				switch n := n.(type) {
				case *ast.FuncDecl:
					from = n.Name.Pos()
					end = n.End()
				case *ast.ValueSpec:
					if n.Pos() > end {
						from = n.Pos()
					}
				case *ast.CallExpr:
					if fn, ok := pkg.TypesInfo.Uses[code.CalledName(n.Fun)].(*types.Func); ok && fn.Pos().IsValid() && filepath.IsLocal(at(fn.Pos()).file) && filepath.IsLocal(at(from).file) {
						want[[2]place{at(from), at(fn.Pos())}] = true
					}
				}
				return true
			})
		}
	}
	reference := time.Since(start)
	have := map[[2]place]bool{}
	right := 0
	for _, c := range g.Calls {
		from := g.Symbols[c.From]
		to := g.Symbols[c.To]
		if edge := [2]place{{file: string(from.Path), line: from.Line}, {file: string(to.Path), line: to.Line}}; !c.Dynamic && covered[string(from.Path)] && !have[edge] {
			have[edge] = true
			if want[edge] {
				right++
			}
		}
	}
	fmt.Printf("%d edges: precision %.2f%%, recall %.2f%%; %d ms beside %d ms, ratio %.2f\n", len(want), 100*float64(right)/float64(len(have)),
		100*float64(right)/float64(len(want)), own.Milliseconds(), reference.Milliseconds(), own.Seconds()/reference.Seconds())
	return nil
}
