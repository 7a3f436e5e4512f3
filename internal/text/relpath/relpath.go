// Package relpath has the two kinds of relative path that wikitool works with.
//
// A wiki may be a folder inside a larger repository. git then knows a file as "docs/guide.md", a
// [Repo] path, while pages, the configuration and every answer know it as "guide.md", a [Wiki] path.
// In a wiki at the top of its repository the two are equal, so a mix-up passes most tests. With a type
// for each, it does not compile. git.Repo's RepoPath and WikiPath turn one into the other.
//
// Both use slashes on every system. A path on disk is a plain string, as is what a user has typed.
package relpath

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Repo is a path from the top of a repository's work tree.
type Repo string

// Wiki is a path from a wiki's root. For a file elsewhere in the repository, it starts with "../".
type Wiki string

// Dir returns the folder that holds p, or "." for the top.
func (p Repo) Dir() Repo { return Repo(path.Dir(string(p))) }

// Dir returns the folder that holds p, or "." for the root.
func (p Wiki) Dir() Wiki { return Wiki(path.Dir(string(p))) }

// Base returns the last name in p.
func (p Repo) Base() string { return path.Base(string(p)) }

// Base returns the last name in p.
func (p Wiki) Base() string { return path.Base(string(p)) }

// Ext returns the extension, with its dot, or "".
func (p Repo) Ext() string { return path.Ext(string(p)) }

// Ext returns the extension, with its dot, or "".
func (p Wiki) Ext() string { return path.Ext(string(p)) }

// Join returns the clean path of a name, or of a relative path, in the folder p.
func (p Repo) Join(name string) Repo { return Repo(path.Join(string(p), name)) }

// Join returns the clean path of a name, or of a relative path, in the folder p.
func (p Wiki) Join(name string) Wiki { return Wiki(path.Join(string(p), name)) }

// OnDisk returns where p is, given the work tree's top.
func (p Repo) OnDisk(top string) string { return filepath.Join(top, filepath.FromSlash(string(p))) }

// OnDisk returns where p is, given the wiki's root.
func (p Wiki) OnDisk(root string) string { return filepath.Join(root, filepath.FromSlash(string(p))) }

// Depth returns the number of folders that lie between the root and p.
func (p Wiki) Depth() int { return strings.Count(string(p), "/") }

// IsHidden reports whether the name of the file, or of a folder that holds it, starts with a dot.
func (p Wiki) IsHidden() bool {
	return strings.HasPrefix(string(p), ".") || strings.Contains(string(p), "/.")
}

// IsOutside reports whether a clean path leaves the wiki's folder.
func (p Wiki) IsOutside() bool { return p == ".." || strings.HasPrefix(string(p), "../") }

// Relative returns the path from a folder to a file. Both are clean paths from one place, and the folder is not above that.
func Relative(dir, file string) string {
	up := ""
	for ; dir != "." && !strings.HasPrefix(file+"/", dir+"/"); dir = path.Dir(dir) {
		up += "../"
	}
	if dir != "." {
		file = strings.TrimPrefix(file[len(dir):], "/")
	}
	return path.Clean(up + file)
}

// FoldersAbove returns those that hold a folder, from the top down.
func FoldersAbove(dir Repo) []Repo {
	var folders []Repo
	for dir = dir.Join("."); dir != "."; {
		dir = dir.Dir()
		folders = append(folders, dir)
	}
	slices.Reverse(folders)
	return folders
}

// Convert gives each path another type. It is for where paths enter from outside, as strings. Nil stays nil.
func Convert[To, From ~string](paths []From) []To {
	if paths == nil {
		return nil
	}
	converted := make([]To, len(paths))
	for i, p := range paths {
		converted[i] = To(p)
	}
	return converted
}

// Strings returns paths as the plain strings that the public packages and git take. Nil stays nil.
func Strings[P Repo | Wiki](paths []P) []string { return Convert[string](paths) }

// WhyNotOnWindows says why Windows cannot have a file of this path, or returns "".
func (p Wiki) WhyNotOnWindows() string {
	for name := range strings.SplitSeq(string(p), "/") {
		stem, _, _ := strings.Cut(name, ".")
		stem = strings.ToUpper(strings.TrimRight(stem, " "))
		isPort := len(stem) == len("COM1") && (stem[:3] == "COM" || stem[:3] == "LPT") && '1' <= stem[3] && stem[3] <= '9'
		forbidden := strings.IndexFunc(name, func(r rune) bool { return r < ' ' || strings.ContainsRune(`<>:"\|?*`, r) })
		switch {
		case name == "." || name == "..":
		case isPort || slices.Contains([]string{"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"}, stem):
			return stem + " is the name of a device there"
		case forbidden >= 0:
			return fmt.Sprintf("a name there cannot have %q in it", name[forbidden])
		case strings.HasSuffix(name, ".") || strings.HasSuffix(name, " "):
			return "a name there cannot end in a dot or a space"
		}
	}
	return ""
}
