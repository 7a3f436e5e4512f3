package code

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"strings"

	"wikitool/internal/text/plain"
)

// goFile is a parsed file. What parses of a broken one is kept.
type goFile struct {
	Source
	tree    *ast.File
	symbols []declared
}

type declared struct {
	Symbol
	name token.Pos
	// body is where its calls are, if it can have any.
	body ast.Node
}

// goSymbols returns the declarations of one file, and whether all of it parses.
func goSymbols(src Source) (symbols []Symbol, parses bool) {
	f, err := parseGo(token.NewFileSet(), src)
	for _, d := range f.symbols {
		symbols = append(symbols, d.Symbol)
	}
	return symbols, err == nil
}

func parseGo(fset *token.FileSet, src Source) (*goFile, error) {
	tree, err := parser.ParseFile(fset, string(src.Path), src.Text, parser.ParseComments|parser.SkipObjectResolution)
	f := &goFile{Source: src, tree: tree}
	file := fset.File(tree.FileStart)
	line := func(pos token.Pos) int { return file.PositionFor(pos, false).Line }
	add := func(kind, owner string, name *ast.Ident, node, body ast.Node, docs ...*ast.CommentGroup) {
		text := src.Text[file.Offset(node.Pos()):max(file.Offset(node.End()), file.Offset(node.Pos()))]
		signature, _, _ := strings.Cut(string(text), "\n")
		if block, ok := body.(*ast.BlockStmt); ok && block != nil {
			signature = string(text[:min(int(block.Lbrace-node.Pos()), len(text))])
		}
		d := declared{Symbol: Symbol{
			Name:      strings.TrimPrefix(owner+"."+name.Name, "."),
			Kind:      kind,
			Path:      src.Path,
			Line:      line(name.Pos()),
			First:     line(node.Pos()),
			Last:      line(node.End()),
			Signature: plain.Clip(strings.Join(strings.Fields(strings.TrimSuffix(signature, " {")), " "), 500),
			Hash:      goHash(text),
		}, name: name.Pos(), body: body}
		for _, doc := range docs {
			if d.Comment == "" {
				d.Comment = plain.Clip(strings.TrimSpace(doc.Text()), 1500)
			}
		}
		f.symbols = append(f.symbols, d)
	}
	for _, decl := range tree.Decls {
		switch d := decl.(type) {
		case *ast.FuncDecl:
			kind := "function"
			owner := ""
			if d.Recv != nil && len(d.Recv.List) > 0 {
				kind = "method"
				owner = baseName(d.Recv.List[0].Type)
			}
			if d.Body == nil {
				add(kind, owner, d.Name, d, nil, d.Doc)
			} else {
				add(kind, owner, d.Name, d, d.Body, d.Doc)
			}
		case *ast.GenDecl:
			var valued *ast.ValueSpec
			for n, spec := range d.Specs {
				switch s := spec.(type) {
				case *ast.ValueSpec:
					if len(s.Values) > 0 && d.Tok == token.CONST {
						valued = s
					}
					for _, name := range s.Names {
						add(d.Tok.String(), "", name, s, s, s.Doc, d.Doc)
						if valued != nil {
							f.symbols[len(f.symbols)-1].Hash = constantHash(name.Name, valued, n)
						}
					}
				case *ast.TypeSpec:
					add("type", "", s.Name, s, nil, s.Doc, d.Doc)
					kind, members := membersOf(s.Type)
					for _, member := range members {
						for _, name := range member.Names {
							add(kind, s.Name.Name, name, member, nil, member.Doc)
						}
					}
				}
			}
		}
	}
	return f, err
}

// constantHash covers what gives the nth constant of a block its value: the last expressions so far and, under iota, n.
func constantHash(name string, valued *ast.ValueSpec, n int) string {
	var text bytes.Buffer
	_ = printer.Fprint(&text, token.NewFileSet(), &ast.ValueSpec{
		Names:  []*ast.Ident{{Name: name}},
		Type:   valued.Type,
		Values: valued.Values,
	}) // a buffer takes it all
	for node := range ast.Preorder(valued) {
		if id, ok := node.(*ast.Ident); ok && id.Name == "iota" {
			fmt.Fprint(&text, " ", n)
		}
	}
	return goHash(text.Bytes())
}

func membersOf(t ast.Expr) (kind string, members []*ast.Field) {
	switch t := t.(type) {
	case *ast.InterfaceType:
		return "interface method", t.Methods.List
	case *ast.StructType:
		return "field", t.Fields.List
	}
	return "", nil
}

// baseName returns T for a receiver such as *T[K].
func baseName(t ast.Expr) string {
	name := ""
	ast.Inspect(t, func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && name == "" {
			name = id.Name
		}
		return name == ""
	})
	return name
}
