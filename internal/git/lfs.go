package git

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// LFSPointer is what git stores in place of a file that Git LFS keeps.
type LFSPointer struct {
	// OID is the SHA-256 of the content, in hex.
	OID  string
	Size int64
}

// ParseLFSPointer reports whether a blob is a pointer, and what to.
func ParseLFSPointer(blob []byte) (LFSPointer, bool) {
	const longest = 1024
	if len(blob) > longest || !bytes.HasPrefix(bytes.TrimSpace(blob), []byte("version http")) {
		return LFSPointer{}, false
	}
	var p LFSPointer
	for line := range strings.Lines(string(blob)) {
		line = strings.TrimSpace(line)
		if oid, ok := strings.CutPrefix(line, "oid sha256:"); ok {
			p.OID = oid
		} else if size, ok := strings.CutPrefix(line, "size "); ok {
			p.Size, _ = strconv.ParseInt(size, 10, 64) // the content is found without it
		}
	}
	return p, len(p.OID) == 64 && IsID(p.OID) && p.Size >= 0
}

// OpenLFS opens the content behind a pointer. If this clone lacks it, and so cannot send it either, the error is fs.ErrNotExist.
func (r *Repo) OpenLFS(ctx context.Context, p LFSPointer) (*os.File, error) {
	settings, err := r.Settings(ctx)
	if err != nil {
		return nil, err
	}
	storage := cmp.Or(settings.Get("lfs.storage"), "lfs")
	if !filepath.IsAbs(storage) {
		storage = filepath.Join(r.CommonDir, storage)
	}
	return os.Open(filepath.Join(storage, "objects", p.OID[:2], p.OID[2:4], p.OID))
}
