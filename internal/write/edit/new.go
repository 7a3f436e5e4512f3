package edit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode"

	"wikitool/internal/atomicfile"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/page/fields"
	"wikitool/internal/query/pagetype"
	"wikitool/internal/text/near"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/write/change"
)

// Created describes a new page.
type Created struct {
	Path relpath.Wiki `json:"path"`
	// Missing are the required fields that are left to fill in.
	Missing []string `json:"missing"`
	Text    string   `json:"text"`
	// Similar are the pages that have nearly the same name.
	Similar []relpath.Wiki `json:"similar"`
}

// New makes a page from its type's spec. It never overwrites.
func New(ctx context.Context, o Options, typeName, title string) (*Created, error) {
	return withEditor(ctx, o, func(e *editor) (*Created, error) { return e.create(ctx, typeName, title) })
}

func (e *editor) create(ctx context.Context, typeName, title string) (*Created, error) {
	pages, err := e.snapshot.Pages(ctx)
	if err != nil {
		return nil, err
	}
	specs := pagetype.Find(e.snapshot)
	spec := specs.Get(typeName)
	if spec == nil {
		missing := fault.Usage(fault.CodeNoSuchType, "there is no spec for the type %q%s", typeName, near.Hint(typeName, specs.Names()))
		if len(specs) > 0 {
			return nil, missing.Then("The types with a spec are: %s", plain.List(specs.Names(), 30))
		}
		return nil, missing.Then("Write %s/%s.md; `wikitool types --infer NAME` starts one from the pages you have.", e.cfg.Types, typeName)
	}
	title = strings.Join(strings.Fields(title), " ")
	folder := relpath.Wiki(path.Clean(strings.TrimLeft(spec.Folder, "/")))
	if spec.Folder == "" && len(e.cfg.Pages) > 0 {
		folder = e.cfg.Pages[0]
	}
	name := fileName(title, slices.DeleteFunc(slices.Clone(pages), func(p *page.Page) bool { return p.Path.Dir() != folder }))
	if name == "" {
		return nil, fault.Usage(fault.CodeUsage, "no file name can be made from the title %q", title).
			Then("Give a title with letters or digits in it.")
	}
	res := &Created{Path: e.spelledAsKnown(folder).Join(name + ".md")}
	if err := e.checkNewPaths(ctx, []relpath.Wiki{res.Path}, nil); err != nil {
		return nil, err
	}
	if !e.cfg.IsPage(res.Path) {
		return nil, fault.Usage(fault.CodeUsage, "%s would not be a page of this wiki", res.Path).
			Then("Correct `folder` in %s.", pages[spec.Page].Path)
	}
	res.Text, res.Missing = skeleton(spec, titleField(spec, pages), title)
	res.Similar, err = e.namedAlike(ctx, &page.Page{Path: res.Path, Title: title})
	if err != nil {
		return nil, err
	}
	file := change.File{Path: e.abs(res.Path), New: change.Text([]byte(res.Text))}
	return res, e.write(ctx, change.Change{Files: []change.File{file}})
}

// isBehindSymlink allows for Windows, where a path resolves to the spelling that the disk has.
func isBehindSymlink(dir string) bool {
	resolved := atomicfile.Resolve(dir)
	return resolved != dir && (runtime.GOOS != "windows" || !strings.EqualFold(resolved, dir))
}

func existsError(file relpath.Wiki) error {
	return fault.Failed(fault.CodeExists, "%s exists already", file).Then("Edit that one, or choose another name.")
}

func notAFolderError(file relpath.Wiki) error {
	return fault.Failed(fault.CodeExists, "%s is a file, and no folder", file).Then("Choose another path.")
}

// checkNewPaths refuses a path that is taken, in any case, or where the wiki would not see a file.
func (e *editor) checkNewPaths(ctx context.Context, files, leaving []relpath.Wiki) error {
	taken := map[string]relpath.Wiki{}
	for _, file := range e.snapshot.Files {
		taken[page.Fold(file)] = file
	}
	var fromTop []relpath.Repo
	for i, file := range files {
		dir := e.abs(file.Dir())
		isOutside := file.IsOutside() || path.IsAbs(string(file))
		isInGitDir := slices.Contains(strings.Split(strings.ToLower(string(file)), "/"), ".git")
		if isOutside || isInGitDir || isBehindSymlink(dir) {
			return fault.Usage(fault.CodeUsage, "%s is outside the wiki, or behind a symlink", file).
				Then("Choose a path inside the wiki's root.")
		}
		for folder := file.Dir(); folder != "."; folder = folder.Dir() {
			if e.snapshot.HasFile(folder) {
				return notAFolderError(folder)
			}
		}
		// A file may change the case of its own name.
		if other := taken[page.Fold(file)]; other != "" && (leaving == nil || other != leaving[i]) {
			return existsError(other)
		} else if _, err := os.Lstat(e.abs(file)); other == "" && !errors.Is(err, fs.ErrNotExist) {
			return existsError(file)
		}
		if repo := e.loader.Repo(); repo != nil {
			fromTop = append(fromTop, repo.RepoPath(file))
		}
	}
	if len(fromTop) == 0 {
		return nil
	}
	ignored, err := e.loader.Repo().Ignored(ctx, fromTop)
	if len(ignored) > 0 {
		return fault.Usage(fault.CodeIgnoredPath, "git ignores %s, so it would not be part of the wiki", ignored[0]).
			Then("Choose another path.")
	}
	return err
}

// fileName names the file as its neighbours are named: by its title, or by a slug of it.
func fileName(title string, neighbours []*page.Page) string {
	titled := 0
	for _, p := range neighbours {
		if name := page.Name(p.Path); name != strings.ToLower(name) && name != strings.ToUpper(name) || strings.Contains(name, " ") {
			titled++
		}
	}
	const longest = 120
	if 2*titled > len(neighbours) {
		words := strings.FieldsFunc(title, func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(` /\:*?"<>|#^[]`, r) })
		return strings.Trim(plain.Prefix(strings.Join(words, " "), longest), ". ")
	}
	return plain.Prefix(page.Hyphenate(title), longest)
}

// titleField returns the field that holds the title in pages of a type: the one that the spec asks for, or else the one that most have.
// It returns "" if the spec allows neither.
func titleField(spec *pagetype.Spec, pages []*page.Page) string {
	isInSpec := func(name string) bool {
		return spec.Schema.Get("properties").Get(name).Kind != fields.Null || slices.Contains(spec.Required(), name)
	}
	uses := map[string]int{}
	for _, p := range pages {
		for _, name := range []string{"title", "name"} {
			if page.Fold(p.Type) == page.Fold(spec.Name) && p.Fields.Get(name).Text != "" {
				uses[name]++
			}
		}
	}
	switch {
	case isInSpec("title"):
		return "title"
	case isInSpec("name"):
		return "name"
	case spec.Schema.Get("additionalProperties").Text == "false":
		return ""
	case uses["name"] > uses["title"]:
		return "name"
	}
	return "title"
}

func skeleton(spec *pagetype.Spec, titleField, title string) (text string, missing []string) {
	var b strings.Builder
	properties := spec.Schema.Get("properties")
	b.WriteString("---\ntype: " + fields.Scalar(spec.Name) + "\n")
	if titleField != "" {
		b.WriteString(titleField + ": " + fields.Scalar(title) + "\n")
	}
	missing = []string{}
	for _, name := range spec.Required() {
		if name == "type" || name == titleField {
			continue
		}
		property := properties.Get(name)
		value := ""
		if preset := property.Get("const", "default"); preset.Kind == fields.String {
			value = " " + fields.Scalar(preset.Text)
		} else if data, err := plain.JSON(preset.Data()); err == nil && preset.Kind != fields.Null {
			value = " " + string(data)
		} else if property.Get("format").Text == "date" && slices.Contains([]string{"created", "updated", "last_updated", "modified", "date"}, name) {
			value = " " + time.Now().Format(time.DateOnly)
		} else {
			missing = append(missing, name)
		}
		fmt.Fprintf(&b, "%s:%s\n", fields.Scalar(name), value)
	}
	b.WriteString("---\n\n# " + title + "\n")
	for _, heading := range spec.Sections {
		b.WriteString("\n## " + heading + "\n")
	}
	return b.String(), missing
}
