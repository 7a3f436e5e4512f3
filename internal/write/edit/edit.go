package edit

import (
	"context"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/query/links"
	"wikitool/internal/query/locate"
	"wikitool/internal/query/selection"
	"wikitool/internal/text/relpath"
)

// Action is what is done to a section.
type Action string

// The actions.
const (
	Replace Action = "replace"
	Append  Action = "append"
	Before  Action = "before"
	After   Action = "after"
	Clear   Action = "clear"
	Delete  Action = "delete"
)

// Request is a change to one section, to the fields of its page, or to both.
type Request struct {
	// Address is PAGE#SECTION or, for the page as a whole, PAGE.
	Address string
	// Where, in place of Address, selects the pages whose fields change.
	Where []string
	// Action is "" if only fields change.
	Action Action
	Text   string
	// Create makes the section if that is missing or, if the address has none, the page.
	Create bool
	Fields []Field
	// Etag, if set, must be that of the section or of its page, as they are on disk.
	Etag string
	// Line, if not zero, is the request's in a batch.
	Line int

	// removing is the etag of the section as a first attempt to replace or delete it found it.
	removing string
}

// Edit carries out some requests in order, each on the result of those before it. If one is refused, nothing is written.
// A change to a section is refused if it would change any other, and one to a field keeps comments, order and quoting.
func Edit(ctx context.Context, o Options, requests ...Request) (*Result, error) {
	requests = slices.Clone(requests)
	return withEditor(ctx, o, func(e *editor) (*Result, error) {
		c := e.newChangeSet()
		lastLine := map[relpath.Wiki]int{}
		for i := range requests {
			file, err := c.carryOut(ctx, &requests[i])
			if err != nil {
				return nil, onLine(requests[i].Line, err)
			}
			lastLine[file] = requests[i].Line
		}
		if err := c.check(ctx); err != nil {
			return nil, onLine(lastLine[fileLeftOpen(err)], err)
		}
		return c.res, c.save(ctx)
	})
}

// carryOut returns the page that it has changed, if that is one.
func (c *changeSet) carryOut(ctx context.Context, req *Request) (relpath.Wiki, error) {
	if len(req.Where) > 0 {
		return "", c.changeFieldsWhere(ctx, req.Where, req.Fields)
	}
	if file, isNew := c.newFileFor(*req); isNew {
		if err := c.createPage(ctx, file, *req); err != nil {
			return "", err
		}
		return file, c.changeFields(file, req.Fields)
	}
	file, section, err := c.locate(ctx, req.Address)
	if err != nil {
		return "", withHintAtCreate(err, *req)
	}
	if err := c.checkEtag(ctx, *req, file, section); err != nil {
		return "", err
	}
	switch {
	case req.Action == "" && section != "":
		err = fault.Usage(fault.CodeUsage, "fields belong to the page, not to a section").Then("Leave #%s out.", section)
	case req.Action == "":
	case section != "":
		err = c.changeSection(ctx, file, section, req)
	case req.Action == Append:
		err = c.appendToPage(file, *req)
	case req.Create:
		err = existsError(file)
	default:
		err = fault.Usage(fault.CodeUsage, "%s names no section", req.Address).
			Then("Write PAGE#SECTION, with an anchor from `wikitool read PAGE --outline`, or add to the end of the page with --append.")
	}
	if err == nil {
		err = c.changeFields(file, req.Fields)
	}
	if req.Etag != "" {
		c.refuseMerges(file)
	}
	return file, err
}

// refuseMerges notes that a page has an etag. An edit to a book may have landed in any file that it includes.
func (c *changeSet) refuseMerges(file relpath.Wiki) {
	for path, f := range c.files {
		mayBeIncluded := page.SyntaxOf(file) == page.AsciiDoc && page.SyntaxOf(path) != page.Markdown
		f.hasEtag = f.hasEtag || path == file || mayBeIncluded
	}
}

// locate finds a page among those that the wiki has, and those that earlier requests have made.
func (c *changeSet) locate(ctx context.Context, address string) (file relpath.Wiki, section string, err error) {
	path, section, _ := strings.Cut(address, "#")
	if f := c.files[relpath.Wiki(path)]; f != nil && c.cfg.IsPage(relpath.Wiki(path)) {
		return relpath.Wiki(path), strings.TrimSpace(section), nil
	}
	s := c.snapshot
	number, section, err := locate.Page(ctx, s, address)
	if fault.Is(err, fault.CodeNoSuchPage) && len(c.files) > 0 {
		s, err = c.snapshotAfter(ctx)
		if err == nil {
			number, section, err = locate.Page(ctx, s, address)
		}
	}
	if err != nil {
		return "", "", err
	}
	return s.Path(number), section, nil
}

func (c *changeSet) checkEtag(ctx context.Context, req Request, file relpath.Wiki, section string) error {
	if req.Etag == "" {
		return nil
	}
	number, wasThere := c.snapshot.Find(file)
	if !wasThere {
		return staleError(req.Address)
	}
	doc := documentOf(ctx, c.snapshot, number)
	if page.Etag(doc.Text) == req.Etag {
		return nil
	}
	if section != "" {
		i, err := locate.Section(doc.Page, section)
		if err != nil && !req.Create {
			return err
		}
		if err == nil && page.Etag(doc.Text[doc.Sections[i].Start:doc.SectionEnd(i)]) == req.Etag {
			return nil
		}
	}
	return staleError(req.Address)
}

func staleError(name string) error {
	return fault.Failed(fault.CodeStale, "%s has changed since it was read", name).
		Then("Nothing was written. Read it again, in one part (see --max-bytes), and repeat the change with the new etag.")
}

func (c *changeSet) changeFieldsWhere(ctx context.Context, where []string, changes []Field) error {
	w := selection.Wiki{Snapshot: c.snapshot, Scope: corpus.Pages, Graph: func() (*links.Graph, error) { return links.Build(ctx, c.snapshot) }}
	found, err := selection.List(ctx, w, selection.Query{Filter: selection.Filter{Where: where}})
	if err != nil {
		return err
	}
	if len(found.Rows) == 0 {
		c.res.Notes = append(found.Notes, "no page passes the filter")
	}
	for _, row := range found.Rows {
		if err := c.changeFields(row.Path, changes); err != nil {
			return err
		}
	}
	return nil
}
