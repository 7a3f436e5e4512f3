package dialect

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

type logseq struct {
	// hasOrgPages is true if some blocks are in Org files, which are not read.
	hasOrgPages bool
}

var (
	logseqProperty = page.NewPattern("::", `^(?:- |  )?([\w-]+):: *(.*)`)
	logseqBlockID  = page.NewPattern("id::", `(?m)^[ \t]*(?:- )?id:: +([0-9a-f-]{36})`)
	logseqBlockRef = page.NewPattern("((", `\(\(([0-9a-f]{8}-[0-9a-f-]{27})\)\)`)
)

func openLogseq(s *setup) []*Site {
	var rules logseq
	for file := range s.filesUnder(s.home) {
		rules.hasOrgPages = rules.hasOrgPages || file.Ext() == ".org"
	}
	return []*Site{{Folder: s.home, ListsEveryPage: true, rules: rules}}
}

func logseqNames() *Space  { return &Space{name: "page", anyCase: true, isFlat: true} }
func logseqBlocks() *Space { return &Space{name: "block", isFlat: true} }

func (logseq) options(file relpath.Repo) page.Options {
	extend := func(scan *page.Scan) {
		readPageProperties(scan)
		name := strings.ReplaceAll(page.Name(file), "___", "/")
		if decoded, err := url.PathUnescape(name); err == nil {
			name = decoded
		}
		scan.Title = cmp.Or(scan.Title, name)
		addAddresses(scan, logseqNames(), scan.Title)
		addAddresses(scan, logseqNames(), scan.Aliases...)
		for m := range scan.OutsideCode(logseqBlockID) {
			addAddresses(scan, logseqBlocks(), m.Text(1))
		}
		readLabelledLinks(scan)
		for m := range scan.OutsideCode(logseqBlockRef) {
			scan.AddRef(page.Tag, 0, m, 1)
			if strings.HasSuffix(scan.Text[:m.Start(0)], "](") {
				scan.Show(m.Start(0), m.End(0), page.TagScheme+m.Text(1))
			}
		}
	}
	return page.Options{Wikilinks: page.NameOnly, Indented: page.IndentedIsText, Extend: extend}
}

// readPageProperties reads the lines such as "title:: Tides" with which a page opens.
func readPageProperties(scan *page.Scan) {
	for line := range strings.Lines(strings.TrimLeft(scan.Text[scan.Body:], "\r\n")) {
		property, ok := logseqProperty.First(line)
		if !ok {
			return
		}
		var values []string
		for value := range strings.SplitSeq(property.Text(2), ",") {
			value = strings.Trim(value, " \t\r[]#")
			if value != "" {
				values = append(values, value)
			}
		}
		switch strings.ToLower(property.Text(1)) {
		case "title":
			scan.Title = strings.TrimSpace(property.Text(2))
		case "alias":
			scan.Aliases = append(scan.Aliases, values...)
		case "tags":
			scan.Tags = append(scan.Tags, values...)
		}
	}
}

// readLabelledLinks corrects what the parser has made of [label]([[Page]]) and [label](((uuid))).
func readLabelledLinks(scan *page.Scan) {
	scan.Refs = slices.DeleteFunc(scan.Refs, func(ref page.Ref) bool { return ref.Kind == page.Link && strings.HasPrefix(ref.Target, "((") })
	for i, ref := range scan.Refs {
		written := scan.Text[ref.Start:ref.End]
		if ref.Kind == page.Link && strings.HasPrefix(written, "[[") && strings.HasSuffix(written, "]]") {
			scan.Show(ref.Start, ref.End, page.WikilinkScheme+url.QueryEscape(written))
			scan.Refs[i] = page.Ref{
				Kind: page.Wikilink, Target: written[2 : len(written)-2], Line: ref.Line, Column: ref.Column, Start: ref.Start + 2, End: ref.End - 2,
			}
		}
	}
}

func (l logseq) route(_ Source, ref page.Ref) Route {
	switch ref.Kind {
	case page.Wikilink:
		return Route{Starts: []Start{{Space: logseqNames()}}, Otherwise: Unknown} // a page needs no file
	case page.Tag:
		route := Route{Starts: []Start{{Space: logseqBlocks()}}}
		if l.hasOrgPages {
			route.Otherwise = Unknown
		}
		return route
	}
	return Route{Otherwise: Usual}
}
