package code

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"google.golang.org/protobuf/encoding/protowire"

	"wikitool/internal/corpus"
	"wikitool/internal/state"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// Index is what is kept of a SCIP index.
type Index struct {
	state.Header
	// Tool is the indexer's name.
	Tool string `json:"tool"`
	// Files holds a digest of each file as it was, which the index itself does not record.
	Files map[relpath.Repo]string `json:"files"`
	Graph
}

// IndexDir is the folder, among the work tree's state, that holds indexes.
const IndexDir = "code"

func readIndexes(s *corpus.Snapshot) ([]*Index, error) {
	if s.Repo == nil || s.Repo.IsFixed() {
		return nil, nil
	}
	entries, _ := os.ReadDir(s.Repo.LocalFile(IndexDir)) // there may be none
	var indexes []*Index
	for _, e := range entries {
		if !strings.HasSuffix(e.Name(), ".json") {
			continue
		}
		ix, err := state.Read[Index](filepath.Join(s.Repo.LocalFile(IndexDir), e.Name()))
		if err != nil {
			return nil, err
		}
		outOfRange := func(c Call) bool { return min(c.From, c.To) < 0 || max(c.From, c.To) >= len(ix.Symbols) }
		if ix != nil && !slices.ContainsFunc(ix.Calls, outOfRange) {
			indexes = append(indexes, ix)
		}
	}
	return indexes, nil
}

// span returns a range as its first line and column and its last, from 0, or nil.
func (m message) span(field protowire.Number) []int {
	switch r := m.numbers(field); len(r) {
	case 3:
		return []int{r[0], r[1], r[0], r[2]}
	case 4:
		return r
	}
	return nil
}

// The fields of scip.proto that are read.
const (
	indexMetadata, indexDocuments                    = 1, 2
	metadataTool, metadataRoot, toolName             = 2, 3, 1
	documentPath, documentOccurrences, documentInfos = 1, 2, 3
	occurrenceRange, occurrenceSymbol                = 1, 2
	occurrenceRoles, occurrenceEnclosing             = 3, 7
	infoSymbol, infoDocumentation, infoRelations     = 1, 3, 4
	relationSymbol, relationImplements               = 1, 3
)

// nameOf returns the name and the kind in a SCIP symbol, or "" for a local, a parameter or a module.
func nameOf(symbol string) (name, kind string) {
	descriptors := symbol[strings.LastIndexByte(symbol, '/')+1:]
	switch {
	case strings.HasPrefix(symbol, "local "), !strings.Contains(symbol, "/"), strings.Contains(descriptors, ":"), strings.Contains(descriptors, ").("):
		return "", ""
	case strings.HasSuffix(descriptors, ").") && strings.Contains(descriptors, "#"):
		kind = "method"
	case strings.HasSuffix(descriptors, ")."):
		kind = "function"
	case strings.HasSuffix(descriptors, "#"):
		kind = "type"
	case strings.HasSuffix(descriptors, "."):
		kind = "var"
	default:
		return "", ""
	}
	descriptors, _, _ = strings.Cut(descriptors, "(")
	return strings.Trim(strings.NewReplacer("#", ".", "`", "", "<", "", ">", "").Replace(descriptors), "."), kind
}

var errNotSCIP = errors.New("it is not a SCIP index")

// scipReader turns an index into a graph.
type scipReader struct {
	*Index
	numbers map[string]int
	// calls and implementations name their targets, which may be defined later.
	calls           map[string][]int
	implementations map[string][]string
}

// ReadSCIP reads an index. The function folder maps the project's root, a URL, to a folder of the repository.
func ReadSCIP(data []byte, folder func(projectRoot string) relpath.Repo, read func(file relpath.Repo) ([]byte, error)) (*Index, error) {
	top, ok := decode(data)
	if !ok || len(top[indexMetadata]) == 0 {
		return nil, errNotSCIP
	}
	metadata := top.children(indexMetadata)[0]
	r := scipReader{
		Index:           &Index{Header: state.Current(), Files: map[relpath.Repo]string{}},
		numbers:         map[string]int{},
		calls:           map[string][]int{},
		implementations: map[string][]string{},
	}
	for _, tool := range metadata.children(metadataTool) {
		r.Tool = tool.text(toolName)
	}
	dir := folder(metadata.text(metadataRoot))
	for _, raw := range top[indexDocuments] {
		document, _ := decode(raw)
		file := dir.Join(document.text(documentPath))
		if text, err := read(file); err == nil && !isGo(file) {
			r.Files[file] = digest(text)
			r.document(file, document, textfile.NewLines(string(text)))
		}
	}
	for symbol, callers := range r.calls {
		for i, target := range append([]string{symbol}, r.implementations[symbol]...) {
			for _, from := range callers {
				if to, ok := r.numbers[target]; ok && (i == 0 || r.Symbols[to].Kind == "method") {
					r.Calls = append(r.Calls, Call{From: from, To: to, Dynamic: i > 0})
				}
			}
		}
	}
	r.dedupeCalls()
	return r.Index, nil
}

func (r *scipReader) document(file relpath.Repo, document message, lines *textfile.Lines) {
	comments := map[string]string{}
	for _, info := range document.children(documentInfos) {
		for _, doc := range info[infoDocumentation] {
			if !strings.HasPrefix(string(doc), "```") {
				comments[info.text(infoSymbol)] += string(doc)
			}
		}
		for _, relation := range info.children(infoRelations) {
			if target := relation.text(relationSymbol); relation.flag(relationImplements) {
				r.implementations[target] = append(r.implementations[target], info.text(infoSymbol))
			}
		}
	}
	var defined []scope
	occurrences := document.children(documentOccurrences)
	for _, o := range occurrences {
		symbol := o.text(occurrenceSymbol)
		at := o.span(occurrenceRange)
		name, kind := nameOf(symbol)
		if !o.flag(occurrenceRoles) || name == "" || at == nil {
			continue
		}
		from := position{line: at[0], column: at[1]}
		to := from
		if whole := o.span(occurrenceEnclosing); whole != nil {
			from = position{line: whole[0], column: whole[1]}
			to = position{line: whole[2], column: whole[3]}
		} else {
			to = statementEnd(lines, from)
		}
		s := Symbol{
			Name:      name,
			Kind:      kind,
			Path:      file,
			Line:      at[0] + 1,
			First:     min(from.line, at[0]) + 1,
			Last:      max(to.line, at[0]) + 1,
			Signature: plain.Clip(strings.TrimSuffix(strings.TrimSpace(lines.Text(at[0]+1)), " {"), 500),
			Comment:   plain.Clip(comments[symbol], 1500),
		}
		s.Hash = textHash(file, lines.Range(s.First, s.Last))
		number, again := r.numbers[symbol]
		switch {
		case !again:
			number = len(r.Symbols)
			r.numbers[symbol] = number
			r.Symbols = append(r.Symbols, s)
		case kind == "var" || r.Symbols[number].Path != file:
			continue
		default:
			// Overloads, and a getter with its setter, are one symbol.
			known := &r.Symbols[number]
			known.First = min(known.First, s.First)
			known.Last = max(known.Last, s.Last)
			known.Hash = digest([]byte(known.Hash + s.Hash))
		}
		defined = append(defined, scope{from: from, to: to, symbol: number, kind: kind})
	}
	owners := nest(defined)
	module := -1
	for _, o := range occurrences {
		at := o.span(occurrenceRange)
		if o.flag(occurrenceRoles) || at == nil || at[2] >= lines.Count() {
			continue
		}
		// An index does not tell a call from a mention; the bracket after the name does.
		line := utf16.Encode([]rune(plain.Prefix(lines.Text(at[2]+1), 4096)))
		rest := strings.TrimLeft(string(utf16.Decode(line[min(at[3], len(line)):])), " ?.!")
		if !strings.HasPrefix(rest, "(") && (!strings.HasPrefix(rest, "<") || !strings.Contains(rest, ">(")) {
			continue
		}
		from := module
		if i := owners.at(position{line: at[0], column: at[1]}); i >= 0 {
			from = owners[i].symbol
		} else if module < 0 {
			module = len(r.Symbols)
			r.Symbols = append(r.Symbols, Symbol{Name: file.Base(), Kind: "file", Path: file, Line: 1, First: 1, Last: 1})
			from = module
		}
		r.calls[o.text(occurrenceSymbol)] = append(r.calls[o.text(occurrenceSymbol)], from)
	}
}
