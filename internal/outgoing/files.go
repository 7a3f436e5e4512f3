package outgoing

import (
	"context"

	"wikitool/gates"
	"wikitool/internal/git"
	"wikitool/internal/outgoing/digest"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textdiff"
)

// measureFiles adds a net change, and the versions on the way to it, to the report.
// It reports whether the net change touches the wiki.
func (m *measurement) measureFiles(ctx context.Context, changes, history []git.Change) (touchesWiki bool, err error) {
	if err := m.repo.Prefetch(ctx, blobsOf(changes)); err != nil {
		return false, err
	}
	for _, c := range history {
		m.scanNewPath(c)
		if err := m.scanBlob(ctx, c); err != nil {
			return false, err
		}
	}
	interim := interimVersionsOf(history, changes)
	for _, blob := range interim.blobs {
		m.report.Change.History = append(m.report.Change.History, string(blob))
	}
	for _, c := range m.splitAtRoot(changes) {
		if err := m.scanBlob(ctx, c); err != nil {
			return false, err
		}
		m.scanNewPath(c)
		if err := m.addFile(ctx, c, interim.byPath[c.New.Path]); err != nil {
			return false, err
		}
		delete(interim.byPath, c.New.Path)
		for _, former := range interim.formerNames[c.New.ID] {
			name, _ := m.repo.WikiPath(former.New.Path)
			m.report.Earlier = append(m.report.Earlier, digest.Earlier{File: len(m.report.Change.Files) - 1, Commit: former.Commit, Name: string(name)})
		}
		delete(interim.formerNames, c.New.ID)
		touchesWiki = touchesWiki || m.repo.InWiki(c.New.Path)
	}
	// The files that are left end as they began, or are gone again. Their interim versions go out all the same.
	for _, path := range interim.paths {
		versions := interim.byPath[path]
		if versions == nil {
			continue
		}
		original := interim.originals[path]
		if err := m.addFile(ctx, git.Change{Old: original, New: original}, versions); err != nil {
			return false, err
		}
		files := m.report.Change.Files
		f := &files[len(files)-1]
		last := versions[len(versions)-1].New
		f.Status = gates.Transient
		f.New.Mode = last.Mode
		f.New.Blob = string(last.ID)
	}
	return touchesWiki, nil
}

func blobsOf(changes []git.Change) []git.ID {
	var blobs []git.ID
	for _, c := range changes {
		for _, entry := range [...]git.Entry{c.Old, c.New} {
			if entry.IsBlob() {
				blobs = append(blobs, entry.ID)
			}
		}
	}
	return blobs
}

// addFile adds to the report the change to one file, which went through the interim versions on its way.
func (m *measurement) addFile(ctx context.Context, c git.Change, interim []git.Change) error {
	f, before, after, err := m.measureFile(ctx, c)
	if err != nil {
		return err
	}
	if m.repo.InWiki(c.New.Path) {
		m.weigh(&f, before, after)
		if err := m.countInterim(ctx, &f, interim, before, after); err != nil {
			return err
		}
	}
	for _, version := range interim {
		earlier := digest.Earlier{File: len(m.report.Change.Files), Commit: version.Commit, Mode: version.New.Mode, Blob: version.New.ID}
		m.report.Earlier = append(m.report.Earlier, earlier)
	}
	m.report.Change.Files = append(m.report.Change.Files, f)
	return nil
}

// interimVersions are the versions of files that the outgoing commits have, and their result does not.
type interimVersions struct {
	// paths and blobs are in the order in which the commits bring them.
	paths  []relpath.Repo
	blobs  []git.ID
	byPath map[relpath.Repo][]git.Change
	// originals holds each file as it was before the first commit that changed it.
	originals map[relpath.Repo]git.Entry
	// formerNames has, by a blob that the result keeps, its additions under names that are gone again.
	formerNames map[git.ID][]git.Change
}

func interimVersionsOf(history, netChange []git.Change) interimVersions {
	final := map[git.ID]bool{}
	named := map[relpath.Repo]bool{}
	for _, c := range netChange {
		final[c.New.ID] = true
		named[c.New.Path] = true
		named[c.Old.Path] = true
	}
	interim := interimVersions{byPath: map[relpath.Repo][]git.Change{}, originals: map[relpath.Repo]git.Entry{}, formerNames: map[git.ID][]git.Change{}}
	for _, c := range history {
		path := c.New.Path
		if _, seen := interim.originals[path]; !seen {
			interim.originals[path] = c.Old
		}
		if c.New.IsBlob() && final[c.New.ID] && c.Old.ID == "" && !named[path] {
			interim.formerNames[c.New.ID] = append(interim.formerNames[c.New.ID], c)
		}
		if !c.New.IsBlob() || final[c.New.ID] {
			continue
		}
		if interim.byPath[path] == nil {
			interim.paths = append(interim.paths, path)
		}
		interim.byPath[path] = append(interim.byPath[path], c)
		interim.blobs = append(interim.blobs, c.New.ID)
	}
	return interim
}

// splitAtRoot turns a move into or out of the wiki into what it is for the wiki: an addition or a deletion.
func (m *measurement) splitAtRoot(changes []git.Change) []git.Change {
	var split []git.Change
	for _, c := range changes {
		if m.repo.InWiki(c.Old.Path) == m.repo.InWiki(c.New.Path) {
			split = append(split, c)
			continue
		}
		deletion := git.Change{Old: c.Old, New: git.Entry{Path: c.Old.Path}}
		addition := git.Change{Old: git.Entry{Path: c.New.Path}, New: c.New}
		split = append(split, deletion, addition)
	}
	return split
}

// measureFile describes the change to one file, by its lines. If the file is in the wiki, it also returns both contents.
func (m *measurement) measureFile(ctx context.Context, c git.Change) (f gates.File, before, after *content, err error) {
	path, inside := m.repo.WikiPath(c.New.Path)
	oldPath, _ := m.repo.WikiPath(c.Old.Path)
	f = gates.File{
		Path: string(path), Status: gates.Modified, Source: inside && m.cfg.IsSource(path),
		Old: gates.Version{Mode: c.Old.Mode, Blob: string(c.Old.ID), Page: inside && c.Old.IsBlob() && m.cfg.IsPage(oldPath)},
		New: gates.Version{Mode: c.New.Mode, Blob: string(c.New.ID), Page: inside && c.New.IsBlob() && m.cfg.IsPage(path)},
	}
	switch {
	case c.Old.ID == "":
		f.Status = gates.Added
	case c.New.ID == "":
		f.Status = gates.Deleted
	case path != oldPath:
		f.Status = gates.Renamed
		f.OldPath = string(oldPath)
	}
	if !inside {
		return f, nil, nil, nil
	}
	before, err = m.readContent(ctx, c.Old, false)
	if err != nil {
		return f, nil, nil, err
	}
	after, err = m.readContent(ctx, c.New, false)
	if err != nil {
		return f, nil, nil, err
	}
	f.Old.Lines = len(before.lines.Hashes())
	f.New.Lines = len(after.lines.Hashes())
	f.Added, f.Removed = textdiff.CountLines(&before.lines, &after.lines)
	binaryChange := f.Old.Lines+f.New.Lines == 0 && c.Old.ID != c.New.ID
	f.LosesLines = binaryChange || !textdiff.KeepsLines(&before.lines, &after.lines)
	return f, before, after, nil
}

// countInterim adds to a file the lines that some version has, and that it has neither before nor after, and likewise the bytes.
func (m *measurement) countInterim(ctx context.Context, f *gates.File, versions []git.Change, before, after *content) error {
	if len(versions) == 0 {
		return nil
	}
	seen := map[uint64]bool{}
	markSeen := func(c *content) {
		for _, line := range c.lines.Hashes() {
			seen[line] = true
		}
	}
	markSeen(before)
	markSeen(after)
	largest := max(before.size, after.size)
	for _, c := range versions {
		version, err := m.readContent(ctx, c.New, false)
		if err != nil {
			return err
		}
		for _, line := range version.lines.Hashes() {
			if !seen[line] {
				f.Added++
			}
		}
		markSeen(version)
		f.Binary = f.Binary || version.binary
		if version.binary {
			f.Bytes += version.size
		} else {
			f.Bytes += max(version.size-largest, 0)
			largest = max(largest, version.size)
		}
	}
	return nil
}
