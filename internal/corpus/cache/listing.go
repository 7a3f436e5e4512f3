package cache

import "wikitool/internal/text/relpath"

// Listing is the set of files that git last showed, with all that it depends
// on. It has a small file of its own because it changes far more often than the index.
type Listing struct {
	// Environment is the variables that choose git's configuration.
	Environment string
	// Inputs are the index, and the configuration and ignore files, by absolute path.
	Inputs []WatchedPath
	// Folders are all that could gain a file that git would show, by path from the root.
	Folders []WatchedPath
	Files   []relpath.Wiki
	// LastCheck is the last answer to whether the pages differ from HEAD.
	LastCheck DirtyCheck
}

// WatchedPath is a path with what was last seen of it.
type WatchedPath struct {
	Path string
	Stat FileStat
	// Names is a digest of a folder's entries.
	Names int64
}

// DirtyCheck says whether the pages with that digest differ from that commit.
type DirtyCheck struct {
	Commit, Digest string
	Dirty          bool
}

// ReadListing returns the listing in a file, or nil if it is missing or corrupt.
func ReadListing(path string) *Listing {
	d := readChecksummed(path)
	watch := func() WatchedPath { return WatchedPath{Path: d.string(), Stat: d.stat(), Names: d.fixed()} }
	l := &Listing{
		Environment: d.string(), Inputs: decodeList(&d, watch), Folders: decodeList(&d, watch), Files: relpath.Convert[relpath.Wiki](d.strings()),
		LastCheck: DirtyCheck{Commit: d.string(), Digest: d.string(), Dirty: d.bool()},
	}
	if d.failed {
		return nil
	}
	return l
}

// Bytes returns the content of the listing's file.
func (l *Listing) Bytes() []byte {
	e := encoder{buf: append(make([]byte, 0, 64*len(l.Files)+1024), magic...)}
	e.string(l.Environment)
	for _, watches := range [...][]WatchedPath{l.Inputs, l.Folders} {
		e.int(len(watches))
		for _, w := range watches {
			e.string(w.Path)
			e.stat(w.Stat)
			e.fixed(w.Names)
		}
	}
	e.strings(relpath.Strings(l.Files))
	e.string(l.LastCheck.Commit, l.LastCheck.Digest)
	e.bool(l.LastCheck.Dirty)
	e.addChecksum(len(magic))
	return e.buf
}
