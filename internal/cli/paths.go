package cli

import (
	"os"
	"path/filepath"
	"strings"

	"wikitool/internal/atomicfile"
	"wikitool/internal/config"
	"wikitool/internal/fault"
	"wikitool/internal/text/relpath"
)

func workingDir() string {
	dir, err := os.Getwd()
	if err != nil {
		return "."
	}
	return atomicfile.Resolve(dir)
}

// root returns the wiki's folder.
func (c *call) root() string {
	cwd, err := os.Getwd()
	if err != nil {
		cwd = "."
	}
	return config.FindRoot(cwd, c.rootFlag)
}

// paths turns paths as they were typed into paths from the root.
func (c *call) paths(typed []string) ([]relpath.Wiki, error) {
	paths := make([]relpath.Wiki, len(typed))
	for i, name := range typed {
		file := config.FromRoot(c.root(), workingDir(), name)
		if name == "" || file.IsOutside() || filepath.IsAbs(string(file)) {
			return nil, fault.Usage(fault.CodeUsage, "%q is not inside the wiki at %s", name, c.root()).
				Then("Give a path in it, or name another wiki with --root.")
		}
		paths[i] = file
	}
	return paths, nil
}

// page returns a page's address, with a path that the shell would find turned into one from the root.
func (c *call) page(typed string) string {
	file, section, hasSection := strings.Cut(typed, "#")
	if info, err := os.Lstat(file); err != nil || info.IsDir() {
		return filepath.ToSlash(file) + typed[len(file):]
	}
	file = string(config.FromRoot(c.root(), workingDir(), file))
	if hasSection {
		return file + "#" + section
	}
	return file
}

// pageOrNewPath is page for an address that may be the path of a file which is yet to be made.
func (c *call) pageOrNewPath(typed string, mayBeNew bool) string {
	if !mayBeNew || strings.Contains(typed, "#") || filepath.Ext(typed) == "" {
		return c.page(typed)
	}
	return string(config.FromRoot(c.root(), workingDir(), typed))
}
