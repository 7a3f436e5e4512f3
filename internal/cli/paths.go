package cli

import (
	"os"
	"path/filepath"
	"strings"

	"wikitool/internal/atomicfile"
	"wikitool/internal/config"
	"wikitool/internal/fault"
	"wikitool/internal/text/glob"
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
	for _, named := range [...]string{c.text("root"), os.Getenv(config.RootEnv)} {
		if abs, err := filepath.Abs(named); named != "" && err == nil {
			return atomicfile.Resolve(abs)
		}
	}
	return config.FindRoot(workingDir())
}

// paths turns paths as they were typed into paths from the root.
func (c *call) paths(typed []string) ([]string, error) {
	paths := make([]string, len(typed))
	for i, name := range typed {
		if paths[i] = config.FromRoot(c.root(), workingDir(), name); name == "" || glob.Under(paths[i], "..") || filepath.IsAbs(paths[i]) {
			return nil, fault.Usage("usage", "%q is not inside the wiki at %s", name, c.root()).Then("Give a path in it, or name another wiki with --root.")
		}
	}
	return paths, nil
}

// page returns a page's address, with a path that the shell would find turned into one from the root.
func (c *call) page(typed string) string {
	file, section, hasSection := strings.Cut(typed, "#")
	if info, err := os.Lstat(file); err != nil || info.IsDir() {
		return typed
	}
	if file = config.FromRoot(c.root(), workingDir(), file); hasSection {
		return file + "#" + section
	}
	return file
}
