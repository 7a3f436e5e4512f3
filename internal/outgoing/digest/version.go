package digest

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"wikitool/gates"
	"wikitool/internal/corpus"
	"wikitool/internal/git"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// maxImages bounds the bytes of all the images that a digest keeps.
const maxImages = 48 << 20

// version is a file at one time. That of an absent file is zero.
type version struct {
	mode string
	// commit is set for an earlier version.
	commit git.ID
	size   int64
	// data is the content until it is decoded, and image stays that of an image.
	data, image []byte
	// missing says why there is no content, if there should be some.
	missing string

	// text has Unix line ends, and its credentials are masked.
	text     string
	binary   bool
	encoding textfile.Encoding
	lineEnds string
}

func (v *version) exists() bool { return v.mode != "" }

// reader reads the versions of a change within its options.
type reader struct {
	Options
	repo                  *git.Repo
	textBytes, imageBytes int
}

func newReader(repo *git.Repo, o Options) *reader { return &reader{repo: repo, Options: o} }

func (r *reader) readAll(ctx context.Context, change Change) ([]*file, error) {
	files := make([]*file, len(change.Files))
	for i, measured := range change.Files {
		f := &file{File: measured, isWatched: measured.AltersRules() || change.Policy.AlwaysConfirms(measured)}
		var err error
		f.old, err = r.read(ctx, f, f.Old.Mode, git.ID(f.Old.Blob))
		if err != nil {
			return nil, err
		}
		f.new, err = r.read(ctx, f, f.New.Mode, git.ID(f.New.Blob))
		if err != nil {
			return nil, err
		}
		files[i] = f
	}
	for _, earlier := range change.Earlier {
		f := files[earlier.File]
		if earlier.Name != "" {
			f.formerNames = append(f.formerNames, earlier)
			continue
		}
		if f.Status == gates.Transient && string(earlier.Blob) == f.New.Blob {
			f.new.commit = earlier.Commit
			continue
		}
		v, err := r.read(ctx, f, earlier.Mode, earlier.Blob)
		if err != nil {
			return nil, err
		}
		v.commit = earlier.Commit
		f.earlier = append(f.earlier, v)
	}
	return files, nil
}

func (r *reader) read(ctx context.Context, f *file, mode string, id git.ID) (*version, error) {
	v := &version{mode: mode}
	if id == "" {
		return v, nil
	}
	if mode == git.ModeGitlink {
		v.data = []byte("submodule at " + id + "\n")
		return v, nil
	}
	err := r.repo.StreamObject(ctx, id, func(content io.Reader, size int64) error { return r.take(f, v, content, size) })
	pointer, isPointer := git.ParseLFSPointer(v.data)
	if err != nil || !isPointer {
		return v, err
	}
	v.data = nil
	v.image = nil
	v.size = pointer.Size
	stored, err := r.repo.OpenLFS(ctx, pointer)
	if errors.Is(err, fs.ErrNotExist) {
		v.missing = "its content is in Git LFS, and not in this clone"
		return v, nil
	} else if err != nil {
		return nil, err
	}
	defer stored.Close()
	info, err := stored.Stat()
	if err != nil {
		return nil, err
	}
	return v, r.take(f, v, stored, info.Size())
}

// take reads a version's content, if there is room for it.
func (r *reader) take(f *file, v *version, content io.Reader, size int64) error {
	v.size = size
	switch {
	case size > page.MaxSize:
		v.missing = "larger than 16 MiB, so not shown"
		return nil
	case r.Budget > 0 && r.textBytes+int(size) > r.Budget:
		v.missing = "not read"
		f.unread = true
		return nil
	}
	v.data = make([]byte, size)
	if _, err := io.ReadFull(content, v.data); err != nil {
		return err
	}
	isShown := r.Images && f.isImage() && !f.isOutside() && v.mode != git.ModeSymlink
	// A drawing can show a credential as text, which no mask would cover.
	if isShown && r.imageBytes+len(v.data) <= maxImages && len(secrets.Find(v.data)) == 0 {
		v.image = v.data
		r.imageBytes += len(v.data)
	}
	// A page is shown even with a NUL byte in it, which would otherwise hide all its text.
	const sniffed = 8000
	start := v.data[:min(len(v.data), sniffed)&^1]
	if _, err := textfile.Decode(start); err != nil && !f.isProse() {
		v.binary = true
		v.data = nil
	}
	r.textBytes += len(v.data)
	return nil
}

func (f *file) isProse() bool { return page.SyntaxOf(f.Path) != page.NoSyntax }

func (f *file) isImage() bool { return strings.HasPrefix(page.MediaType(f.Path), "image/") }

func (f *file) parse(v *version) *page.Page {
	p, _ := corpus.Parse(relpath.Wiki(f.Path), []byte(v.text), page.Options{})
	return p
}

func (f *file) decode() {
	// One side alone would make the whole file look added or removed.
	if f.old.missing != "" && f.new.exists() && f.unread || f.new.missing != "" {
		f.old.data = nil
		f.new.data = nil
	}
	for _, v := range slices.Concat([]*version{f.old, f.new}, f.earlier) {
		v.decode()
	}
}

func (v *version) decode() {
	if v.data == nil {
		return
	}
	decoded, err := textfile.Decode(v.data)
	if err != nil {
		decoded.Text = strings.ToValidUTF8(string(v.data), "\uFFFD")
	}
	v.encoding = decoded.Encoding
	switch crlf := strings.Count(decoded.Text, "\r\n"); {
	case crlf == 0 && decoded.EndsLinesWithCR():
		v.lineEnds = "CR"
	case !strings.Contains(decoded.Text, "\n"):
	case crlf == 0:
		v.lineEnds = "LF"
	case crlf == strings.Count(decoded.Text, "\n"):
		v.lineEnds = "CRLF"
	default:
		v.lineEnds = "a mix of LF and CRLF"
	}
	v.text = secrets.Mask(textfile.LF(decoded.Text))
	v.data = nil
}
