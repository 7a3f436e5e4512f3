// Package memory mirrors Claude Code's memories, so that they can be searched, and saves new ones.
//
// [Sync] copies them into the git directory, from where nothing is published. [Save] writes one into a
// project that [Projects] lists.
package memory

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"wikitool/internal/fault"
	"wikitool/internal/page"
)

// projectsDir returns the folder of projects in or at from, or with "", Claude Code's own.
func projectsDir(from string) string {
	home, _ := os.UserHomeDir()
	dir := cmp.Or(from, os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
	if _, err := os.Stat(filepath.Join(dir, "projects")); err == nil || from == "" {
		return filepath.Join(dir, "projects")
	}
	return dir
}

// Project is one project of Claude Code's.
type Project struct {
	ID       string `json:"id"`
	Memories int    `json:"memories"`

	files []string
}

// Projects lists the projects. The folder may be "".
func Projects(from string) ([]Project, error) {
	dir := projectsDir(from)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fault.Failed(fault.CodeNoMemories, "cannot read the projects: %w", err).
			Then("Nothing was changed. Name the folder with --from, or set CLAUDE_CONFIG_DIR.")
	}
	projects := []Project{}
	for _, e := range entries {
		if !e.IsDir() {
			continue
		}
		p := Project{ID: e.Name()}
		// A folder that cannot be read must not look empty, or a prune would delete its copies.
		p.files, err = markdownIn(filepath.Join(dir, p.ID, "memory"))
		if err != nil {
			return nil, err
		}
		p.Memories = len(p.files)
		projects = append(projects, p)
	}
	return projects, nil
}

// markdownIn lists the regular Markdown files under a folder, which need not exist.
func markdownIn(dir string) ([]string, error) {
	var files []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(file string, e fs.DirEntry, err error) error {
		if err == nil && e.Type().IsRegular() && page.SyntaxOf(file) == page.Markdown {
			files = append(files, file)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return files, err
}
