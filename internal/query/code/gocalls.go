package code

import (
	"bytes"
	"context"
	"errors"
	"go/ast"
	"go/build"
	"go/token"
	"go/types"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"wikitool/internal/parallel"
	"wikitool/internal/text/relpath"
)

// Source is a file's path and content.
type Source struct {
	Path relpath.Repo
	Text []byte
}

// goPackage is the files of one folder, by the part that they play on this platform.
type goPackage struct {
	path                            string
	files, tests, external, foreign []*goFile

	types    *types.Package
	checking bool
}

// analysis type-checks a repository's own source. An import from outside it is
// a stub, so no toolchain and no download is needed.
type analysis struct {
	fset     *token.FileSet
	packages map[string]*goPackage
	graph    Graph
	// numbers finds a symbol by where its name is, which is the same in each check of a file.
	numbers  map[token.Pos]int
	concrete []*types.Named
	dynamic  []dynamicCall
}

type dynamicCall struct {
	from   int
	iface  *types.Interface
	method string
}

// analyzeGo returns the graph of Go source files and the go.mod files among them.
func analyzeGo(ctx context.Context, sources []Source) (*Graph, error) {
	a := &analysis{fset: token.NewFileSet(), packages: map[string]*goPackage{}, numbers: map[token.Pos]int{}}
	files := make([]*goFile, len(sources))
	if err := parallel.For(ctx, len(sources), func(_, i int) {
		if sources[i].Path.Ext() == ".go" {
			files[i], _ = parseGo(a.fset, sources[i]) // a broken file gives what it can
		}
	}); err != nil {
		return nil, err
	}
	modules := map[string]string{}
	for _, src := range sources {
		for line := range bytes.Lines(src.Text) {
			if src.Path.Base() != "go.mod" {
				break
			} else if words := strings.Fields(string(line)); len(words) >= 2 && words[0] == "module" {
				modules[string(src.Path.Dir())] = strings.Trim(words[1], `"`)
			}
		}
	}
	for _, f := range slices.DeleteFunc(files, func(f *goFile) bool { return f == nil }) {
		a.file(f, importPath(modules, string(f.Path.Dir())))
	}
	for _, name := range slices.Sorted(maps.Keys(a.packages)) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		a.checkAll(a.packages[name])
	}
	a.dispatch()
	a.graph.dedupeCalls()
	return &a.graph, nil
}

func importPath(modules map[string]string, dir string) string {
	if module, ok := modules[dir]; ok || dir == "." {
		return module
	}
	return path.Join(importPath(modules, path.Dir(dir)), path.Base(dir))
}

func (a *analysis) file(f *goFile, importPath string) {
	for _, d := range f.symbols {
		a.numbers[d.name] = len(a.graph.Symbols)
		a.graph.Symbols = append(a.graph.Symbols, d.Symbol)
	}
	ast.Inspect(f.tree, shieldAssertion)
	p := a.packages[importPath]
	if p == nil {
		p = &goPackage{path: importPath}
		a.packages[importPath] = p
	}
	platform := build.Default
	platform.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(f.Text)), nil }
	switch matches, _ := platform.MatchFile("", f.Path.Base()); {
	case !matches:
		p.foreign = append(p.foreign, f)
	case !strings.HasSuffix(string(f.Path), "_test.go"):
		p.files = append(p.files, f)
	case strings.HasSuffix(f.tree.Name.Name, "_test"):
		p.external = append(p.external, f)
	default:
		p.tests = append(p.tests, f)
	}
}

// shieldAssertion turns x.(T) into func() interface{} { _ = x }().(T), which
// has the type T even if the type of x is a stub's.
func shieldAssertion(n ast.Node) bool {
	if e, ok := n.(*ast.TypeAssertExpr); ok {
		at := e.X.Pos()
		empty := &ast.InterfaceType{Interface: at, Methods: &ast.FieldList{}}
		e.X = &ast.CallExpr{Lparen: at, Rparen: at, Fun: &ast.FuncLit{
			Type: &ast.FuncType{Func: at, Params: &ast.FieldList{}, Results: &ast.FieldList{List: []*ast.Field{{Type: empty}}}},
			Body: &ast.BlockStmt{Lbrace: at, Rbrace: e.X.End(), List: []ast.Stmt{
				&ast.AssignStmt{Lhs: []ast.Expr{&ast.Ident{NamePos: at, Name: "_"}}, TokPos: at, Tok: token.ASSIGN, Rhs: []ast.Expr{e.X}},
			}},
		}}
	}
	return true
}

type importer func(path string) (*types.Package, error)

func (i importer) Import(path string) (*types.Package, error) { return i(path) }

func (a *analysis) load(importPath string) (*types.Package, error) {
	p := a.packages[importPath]
	if declarations := generics(importPath); p == nil && declarations != "" {
		f, _ := parseGo(a.fset, Source{Path: relpath.Repo(importPath), Text: []byte("package " + importPath + "\n" + declarations)})
		p = &goPackage{path: importPath, files: []*goFile{f}}
		a.packages[importPath] = p
	}
	if p == nil || p.checking || len(p.files) == 0 {
		return nil, errors.New("not in this repository")
	}
	if p.types == nil {
		p.checking = true
		p.types = a.check(p.path, p.files, nil, a.load)
		p.checking = false
	}
	return p.types, nil
}

// generics declares the parts of the standard library through which a
// repository's own types pass and come out again. A stub would lose them.
func generics(importPath string) string {
	switch importPath {
	case "io":
		return "type Reader interface{ Read([]byte) (int, error) }\ntype Writer interface{ Write([]byte) (int, error) }"
	case "iter":
		return "type Seq[V any] func(func(V) bool)\ntype Seq2[K, V any] func(func(K, V) bool)"
	case "sync":
		return "func OnceValue[T any](func() T) func() T\nfunc OnceValues[T, U any](func() (T, U)) func() (T, U)"
	case "slices":
		return "func Clone[S any](S) S\nfunc Backward[S ~[]E, E any](S) func(func(int, E) bool)"
	}
	return ""
}

func (a *analysis) checkAll(p *goPackage) {
	own, _ := a.load(p.path)
	if len(p.tests) > 0 {
		own = a.check(p.path, p.tests, p.files, a.load)
	}
	if len(p.external) > 0 {
		a.check(p.path+"_test", p.external, nil, func(name string) (*types.Package, error) {
			if name == p.path && own != nil {
				return own, nil
			}
			return a.load(name)
		})
	}
	// Files for other platforms go first, so that their declarations are the ones that count.
	if len(p.foreign) > 0 {
		a.check(p.path, p.foreign, p.files, a.load)
	}
}

// check records the calls in files. Of the others, it needs only the declarations.
func (a *analysis) check(importPath string, files, others []*goFile, imports importer) *types.Package {
	var trees []*ast.File
	for _, f := range files {
		trees = append(trees, f.tree)
	}
	for _, f := range others {
		trees = append(trees, withoutBodies(f.tree))
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: imports, Error: func(error) {}, FakeImportC: true, DisableUnusedImportCheck: true}
	pkg, _ := config.Check(importPath, a.fset, trees, info) // every stub is an error
	for _, f := range files {
		for _, d := range f.symbols {
			if t, ok := pkg.Scope().Lookup(d.Name).(*types.TypeName); ok {
				if named, ok := t.Type().(*types.Named); ok && !types.IsInterface(named) {
					a.concrete = append(a.concrete, named)
				}
			}
			if d.body != nil {
				a.calls(a.numbers[d.name], d.body, info)
			}
		}
	}
	return pkg
}

func withoutBodies(tree *ast.File) *ast.File {
	bare := *tree
	bare.Decls = slices.Clone(tree.Decls)
	for i, decl := range bare.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			bare.Decls[i] = &ast.FuncDecl{Recv: fn.Recv, Name: fn.Name, Type: fn.Type}
		}
	}
	return &bare
}

// CalledName returns the name of the function or the method that a call has, or nil.
func CalledName(fun ast.Expr) *ast.Ident {
	switch e := ast.Unparen(fun).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.IndexExpr:
		return CalledName(e.X)
	case *ast.IndexListExpr:
		return CalledName(e.X)
	}
	return nil
}

func (a *analysis) calls(from int, body ast.Node, info *types.Info) {
	ast.Inspect(body, func(n ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			return true
		}
		fn, ok := info.Uses[CalledName(call.Fun)].(*types.Func)
		if !ok {
			return true
		}
		if to, ok := a.numbers[fn.Pos()]; ok {
			a.graph.Calls = append(a.graph.Calls, Call{From: from, To: to})
		}
		if receiver := fn.Origin().Signature().Recv(); receiver != nil {
			if iface, ok := receiver.Type().Underlying().(*types.Interface); ok {
				a.dynamic = append(a.dynamic, dynamicCall{from: from, iface: iface, method: fn.Name()})
			}
		}
		return true
	})
}

// signatureShape describes a signature by the names of its types, since a package with
// tests is checked twice, and a stubbed type is identical to nothing.
func signatureShape(fn *types.Func) []string {
	sig := fn.Signature()
	var parts []string
	for _, tuple := range [...]*types.Tuple{sig.Params(), sig.Results()} {
		for v := range tuple.Variables() {
			name := strings.ReplaceAll(types.TypeString(v.Type(), nil), "interface{}", "any")
			if _, generic := v.Type().(*types.TypeParam); generic {
				name = "?"
			}
			parts = append(parts, name)
		}
		parts = append(parts, "/")
	}
	return parts
}

// dispatch leads each call through an interface to the methods that implement it.
func (a *analysis) dispatch() {
	byMethod := map[string][]map[string]*types.Func{}
	for _, named := range a.concrete {
		methods := map[string]*types.Func{}
		for selection := range types.NewMethodSet(types.NewPointer(named)).Methods() {
			if fn, ok := selection.Obj().(*types.Func); ok {
				byMethod[fn.Name()] = append(byMethod[fn.Name()], methods)
				methods[fn.Name()] = fn
			}
		}
	}
	implements := func(methods map[string]*types.Func, iface *types.Interface) bool {
		for wanted := range iface.Methods() {
			have := methods[wanted.Name()]
			sameType := func(a, b string) bool { return a == b || a == "?" || b == "?" }
			if have == nil || !slices.EqualFunc(signatureShape(have), signatureShape(wanted), sameType) {
				return false
			}
		}
		return true
	}
	targets := map[dynamicCall][]int{}
	for _, call := range a.dynamic {
		key := dynamicCall{iface: call.iface, method: call.method}
		if _, known := targets[key]; !known {
			targets[key] = nil
			for _, methods := range byMethod[call.method] {
				if to, ok := a.numbers[methods[call.method].Pos()]; ok && !slices.Contains(targets[key], to) && implements(methods, call.iface) {
					targets[key] = append(targets[key], to)
				}
			}
		}
		for _, to := range targets[key] {
			a.graph.Calls = append(a.graph.Calls, Call{From: call.from, To: to, Dynamic: true})
		}
	}
}
