package cache

import "wikitool/internal/page"

// Findings is what lint has found, as it is kept. It is never changed.
type Findings struct {
	// ByPage goes by a digest of a page with all that its findings depend on, so an entry is never out of date, only unused.
	ByPage map[Digest]PageFindings
}

// PageFindings are those of one page. Most pages have none.
type PageFindings struct {
	Found []Finding
	// HasAdvice is true if near matches were looked for.
	HasAdvice bool
	// Names, if it is not zero, is a digest of the wiki's names, on which that advice depends.
	Names Digest
}

// Finding is the linter's finding, less its path.
type Finding struct {
	Rule, Severity, Message, Key string
	DeadPath                     string
	Line, Column                 int
	CouldBeWanted                bool
	WantedLink                   *page.Ref
}

// ReadFindings returns the findings in a file, or nil if that is missing or corrupt.
func ReadFindings(path string) *Findings {
	d := readChecksummed(path)
	count := d.count()
	findings := &Findings{ByPage: make(map[Digest]PageFindings, count)}
	for range count {
		digest := Digest(d.fixed())
		findings.ByPage[digest] = PageFindings{Found: decodeList(&d, d.finding), HasAdvice: d.bool(), Names: Digest(d.fixed())}
	}
	if d.failed {
		return nil
	}
	return findings
}

// Bytes returns the content of the findings' file.
func (f *Findings) Bytes() []byte {
	e := encoder{buf: append(make([]byte, 0, 64*len(f.ByPage)+1024), magic...)}
	e.int(len(f.ByPage))
	for digest, p := range f.ByPage {
		e.fixed(int64(digest))
		e.int(len(p.Found))
		for _, found := range p.Found {
			e.finding(found)
		}
		e.bool(p.HasAdvice)
		e.fixed(int64(p.Names))
	}
	e.addChecksum(len(magic))
	return e.buf
}

func (e *encoder) finding(f Finding) {
	e.string(f.Rule, f.Severity, f.Message, f.Key, f.DeadPath)
	e.int(f.Line, f.Column)
	e.bool(f.CouldBeWanted)
	e.bool(f.WantedLink != nil)
	if f.WantedLink != nil {
		e.ref(*f.WantedLink)
	}
}

func (d *decoder) finding() Finding {
	f := Finding{
		Rule: d.string(), Severity: d.string(), Message: d.string(), Key: d.string(), DeadPath: d.string(),
		Line: d.int(), Column: d.int(), CouldBeWanted: d.bool(),
	}
	if d.bool() {
		f.WantedLink = new(d.ref())
	}
	return f
}
