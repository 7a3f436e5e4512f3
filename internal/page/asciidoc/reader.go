// Package asciidoc finds the structure of AsciiDoc, line by line, and keeps each line's real file
// through includes. It follows Asciidoctor, ids included.
//
// [Parse] reads one file alone, which is what the cache holds. [Compose] reads a [Book], which is a
// document with all that it includes, and [Book.Refine] corrects a file's page from it. [Preprocess]
// also keeps the lines, from which package display makes HTML.
package asciidoc

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc/attrlist"
	"wikitool/internal/text/relpath"
)

// The limits of one document.
const (
	maxDepth    = 64
	maxExpanded = 64 << 20
	maxIncludes = 10000
)

// Files returns the text of a file, by its path from the wiki's root.
type Files func(path relpath.Wiki) (string, error)

// line is one line of a file.
type line struct {
	// text has no trailing space or line end; raw has both.
	text, raw string
	file      *File
	offset    int
	number    int
	// at is its offset in the document's text.
	at int
}

type conditional struct {
	active bool
	opened line
}

// reader is the preprocessor: it follows includes and conditionals, and hands the rest to the scanner.
type reader struct {
	*scanner
	files        Files
	text         strings.Builder
	spans        []page.Span
	stack        []relpath.Wiki
	conditionals []conditional
	includes     int
	spent        int
	overLimit    bool
}

func (r *reader) skipping() bool {
	return len(r.conditionals) > 0 && !r.conditionals[len(r.conditionals)-1].active
}

// read takes in the lines of a file that keep accepts. Only AsciiDoc has directives.
func (r *reader) read(f *File, text string, keep func(number int, text string) bool, directives bool) {
	offset := 0
	number := 0
	for raw := range strings.Lines(text) {
		number++
		if r.overLimit || number%1024 == 0 && (f.CheckFactLimit(number) || r.CheckFactLimit(number)) {
			r.overLimit = true
			r.Incomplete = page.TooManyFacts
			return
		}
		l := line{text: strings.TrimRight(raw, " \t\r\n"), raw: raw, file: f, offset: offset, number: number, at: r.text.Len()}
		offset += len(raw)
		if keep != nil && !keep(number, l.text) {
			continue
		}
		switch {
		case !directives || r.inComment():
		case r.conditional(&l):
			r.emit(l, true)
			continue
		case r.skipping():
			r.emit(l, l.text == "")
			r.inactive(l)
			continue
		case strings.HasPrefix(l.text, "include::") && r.include(l):
			continue
		}
		r.source.addLine(l)
		r.emit(l, r.scan(l))
	}
}

// emit adds a line to the document's text.
func (r *reader) emit(l line, invisible bool) {
	if s := r.text.String(); s != "" && s[len(s)-1] != '\n' {
		r.text.WriteByte('\n') // an included file ended without one
	}
	n := len(r.spans) - 1
	if n < 0 || r.spans[n].Path != l.file.Path || r.spans[n].Offset+r.text.Len()-r.spans[n].Start != l.offset {
		r.spans = append(r.spans, page.Span{Start: r.text.Len(), Path: l.file.Path, Offset: l.offset, Line: l.number, Invisible: true})
		n++
	}
	r.spans[n].Invisible = r.spans[n].Invisible && invisible
	r.text.WriteString(l.raw)
}

// Directive splits "name::target[attributes]".
func Directive(text string) (name, target, attrs string, ok bool) {
	name, rest, found := strings.Cut(text, "::")
	target, attrs, open := strings.Cut(rest, "[")
	attrs, closed := strings.CutSuffix(attrs, "]")
	return name, target, attrs, found && open && closed && !strings.HasPrefix(target, " ")
}

// conditional handles ifdef, ifndef, ifeval and endif. It reports false for any
// other line, and for a one-line form that holds, whose content it leaves in l.
func (r *reader) conditional(l *line) bool {
	if !strings.HasPrefix(l.text, "if") && !strings.HasPrefix(l.text, "endif::") {
		return false
	}
	name, target, content, ok := Directive(l.text)
	if !ok || !slices.Contains([]string{"ifdef", "ifndef", "ifeval", "endif"}, name) {
		return false
	}
	if name == "endif" {
		if len(r.conditionals) == 0 {
			r.problem(*l, "unclosed-block", "endif", "this endif has no ifdef, ifndef or ifeval; remove it")
		} else {
			r.conditionals = r.conditionals[:len(r.conditionals)-1]
			r.noteConditional(*l)
		}
		return true
	}
	var holds bool
	if name == "ifeval" {
		holds = r.evaluate(content)
	} else {
		holds = r.defined(strings.ToLower(target)) == (name == "ifdef")
	}
	holds = holds && !r.skipping()
	if name == "ifeval" || content == "" {
		r.conditionals = append(r.conditionals, conditional{active: holds, opened: *l})
		r.noteConditional(*l)
		return true
	}
	l.text = strings.TrimRight(content, " ")
	if !holds {
		r.inactive(*l)
	}
	return !holds
}

// defined reads "a,b" as any, and "a+b" as all.
func (r *reader) defined(names string) bool {
	isSet := func(name string) bool { _, ok := r.attrs[name]; return ok }
	if strings.Contains(names, ",") {
		return slices.ContainsFunc(strings.Split(names, ","), isSet)
	}
	return !slices.ContainsFunc(strings.Split(names, "+"), func(name string) bool { return !isSet(name) })
}

func (r *reader) evaluate(expr string) bool {
	for _, op := range [...]string{"==", "!=", "<=", ">=", "<", ">"} {
		left, right, ok := strings.Cut(expr, op)
		if !ok {
			continue
		}
		left = r.expand(strings.TrimSpace(left), true)
		right = r.expand(strings.TrimSpace(right), true)
		order := strings.Compare(strings.Trim(left, `"'`), strings.Trim(right, `"'`))
		a, errA := strconv.ParseFloat(left, 64)
		b, errB := strconv.ParseFloat(right, 64)
		if errA == nil && errB == nil {
			order = cmp.Compare(a, b)
		} else if errA == nil || errB == nil {
			return op == "!=" // a number is never a string
		}
		switch {
		case op == "!=":
			return order != 0
		case order < 0:
			return op[0] == '<'
		case order > 0:
			return op[0] == '>'
		}
		return strings.Contains(op, "=")
	}
	return false
}

// inactive records the references or the entry of a line that a conditional hides, so that a move can keep them right.
func (r *reader) inactive(l line) {
	r.noteEntry(l)
	if name, target, _, ok := Directive(l.text); ok && name == "include" {
		r.includeRef(l, target, page.Dormant)
	} else if !strings.HasPrefix(l.text, "//") {
		r.references(l, page.Dormant)
	}
}

// includeRef records an include, and returns its target, or "" if only a site's build could resolve it.
func (r *reader) includeRef(l line, written string, flags page.RefFlags) string {
	target := r.expand(written, false)
	if r.isLeftToBuild(target) || isURL(target, r.opts) {
		return ""
	}
	if rest, ok := strings.CutPrefix(target, rootMark); ok {
		target = relativeTo(l.file.Path, path.Clean(strings.TrimPrefix(rest, "/")))
	}
	r.addRef(l, page.Ref{Kind: page.Include, Flags: flags, Target: target}, 0, len("include::"), len("include::")+len(written))
	return target
}

// IncludedFile returns the file that an include in the file at from names, or "" if only a site's build can tell.
func IncludedFile(from relpath.Wiki, target string, opts page.Options) relpath.Wiki {
	if opts.LocateInclude != nil {
		return opts.LocateInclude(from, target)
	}
	return from.Dir().Join(target)
}

// rootMark stands for the wiki's root in the attribute docdir, which is an absolute path.
const rootMark = "/\x00"

func relativeTo(from relpath.Wiki, file string) string {
	return strings.Repeat("../", from.Depth()) + file
}

// include follows a directive, and reports whether it put the file in the line's place.
func (r *reader) include(l line) bool {
	_, written, list, ok := Directive(l.text)
	if !ok || written == "" {
		return false
	}
	isFollowed := r.follow(l, written, list)
	r.HasUnreadIncludes = r.HasUnreadIncludes || !isFollowed && !r.verbatim()
	return isFollowed
}

func (r *reader) follow(l line, written, list string) bool {
	attrs := attrlist.Parse(r.expand(list, false))
	optional := slices.Contains(attrs.Options(), "optional")
	fail := func(format string, args ...any) bool {
		r.problem(l, "broken-include", path.Base(written), fmt.Sprintf(format, args...))
		r.Incomplete = fmt.Sprintf(format, args...)
		return false
	}
	target := r.includeRef(l, written, 0)
	if target == "" || r.files == nil {
		return false
	}
	file := IncludedFile(l.file.Path, target, r.opts)
	if file == "" {
		return false
	}
	keep, unknownTags := selection(attrs)
	switch {
	case path.IsAbs(target) || strings.HasPrefix(string(file), "../"):
		return fail("%s is outside the wiki's root, and is not read; move it inside", target)
	case slices.Contains(r.stack, file) && keep == nil:
		return fail("%s includes itself through this line; remove one include of the circle", file)
	case len(r.stack) > maxDepth:
		return fail("includes nest deeper than the limit of %d", maxDepth)
	case r.exhausted():
		return false
	}
	text, err := r.files(file)
	if errors.Is(err, ErrMissing) && optional {
		return true
	} else if errors.Is(err, ErrGenerated) {
		r.Incomplete = fmt.Sprintf("%s cannot be included: %v", target, err)
		return false
	} else if err != nil {
		return fail("%s cannot be included: %v; correct the path, or add opts=optional", target, err)
	}
	r.includes++
	r.spent += len(text)
	if r.exhausted() {
		return fail("the includes pass the limit of 64 MiB, or of %d files, and the rest are not read", maxIncludes)
	}
	f := r.file(file)
	start := r.text.Len()
	former, had := r.attrs["leveloffset"]
	offset, shifts := attrs.Lookup("leveloffset")
	if shifts {
		r.set("leveloffset", offset)
		r.endParagraph(f)
	}
	r.stack = append(r.stack, file)
	r.read(f, text, keep, page.SyntaxOf(file) == page.AsciiDoc || file.Ext() == ".txt")
	r.stack = r.stack[:len(r.stack)-1]
	if shifts {
		r.endParagraph(f)
		if had {
			r.attrs["leveloffset"] = former
		} else {
			delete(r.attrs, "leveloffset")
		}
	}
	if keep == nil && !f.Whole && !r.verbatim() {
		f.Whole = true
		f.From = start
		f.To = r.text.Len()
	}
	for _, tag := range unknownTags() {
		fail("%s has no tag %q; mark a region with tag::%[2]s[] and end::%[2]s[]", file, tag)
	}
	return true
}

// endParagraph reads a blank line that is not in the text, as Asciidoctor has one on each side of an include that shifts levels.
func (r *reader) endParagraph(f *File) {
	blank := line{file: f, at: r.text.Len()}
	r.source.addLine(blank)
	r.scan(blank)
}

func (r *reader) exhausted() bool { return r.includes > maxIncludes || r.spent > maxExpanded }

// ErrMissing is what Files returns for a file that the wiki does not have.
var ErrMissing = errors.New("there is no such file")

// ErrGenerated is what Files returns for one that is missing for a good reason.
var ErrGenerated = errors.New("it is not kept in this repository")
