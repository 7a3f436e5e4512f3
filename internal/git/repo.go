package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"wikitool/internal/fault"
)

// MinVersion is the oldest git that has every command used.
const MinVersion = "2.38"

// Repo is a repository, seen from a wiki's root. It is not changed after Open.
type Repo struct {
	// Top is the top of the work tree, or the git directory if there is none.
	Top string
	// Prefix is the root's path from Top with a trailing slash, or "".
	Prefix    string
	GitDir    string
	CommonDir string
	Bare      bool
	SHA256    bool

	env        []string
	unattended bool
	timeout    time.Duration
}

// ErrNotRepository means that a folder is not under git's control.
var ErrNotRepository = errors.New("not a git repository")

// NotRepository returns ErrNotRepository for a folder, with the next step.
func NotRepository(dir string) error {
	return fault.Usage("not-a-repository", "%s: %w", dir, ErrNotRepository).Then("Run `git init` there, or name the wiki with --root.")
}

// At returns a Repo that only runs commands in dir, which need not be a repository.
func At(dir string) *Repo { return &Repo{Top: dir} }

// Open finds the repository that holds dir, whatever GIT_DIR says.
func Open(ctx context.Context, dir string) (*Repo, error) {
	if !underGit(dir) {
		return nil, NotRepository(dir)
	}
	return At(dir).discover(ctx)
}

// OpenFromHook opens the repository for which git started this process in dir.
// The wiki is at root, a path from the top.
func OpenFromHook(ctx context.Context, dir, root string) (*Repo, error) {
	r := At(dir)
	for _, name := range [...]string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
	} {
		if value := os.Getenv(name); value != "" {
			r.env = append(r.env, name+"="+value)
		}
	}
	r, err := r.discover(ctx)
	if err != nil {
		return nil, err
	}
	return r.WithRoot(root), nil
}

func underGit(dir string) bool {
	exists := func(elem ...string) bool {
		_, err := os.Lstat(filepath.Join(elem...))
		return err == nil
	}
	for ; ; dir = filepath.Dir(dir) {
		if exists(dir, ".git") || exists(dir, "HEAD") && exists(dir, "objects") {
			return true
		}
		if dir == filepath.Dir(dir) {
			return false
		}
	}
}

func (r *Repo) discover(ctx context.Context) (*Repo, error) {
	// Without a work tree git answers the first four questions and fails at the fifth.
	out, err := r.Output(ctx, "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir",
		"--show-object-format", "--is-bare-repository", "--show-toplevel", "--show-prefix")
	answers := strings.Split(out, "\n")
	bare := len(answers) == 4 && answers[3] == "true"
	if !bare && (err != nil || len(answers) != 6) {
		if _, ok := errors.AsType[*fault.Error](err); ok || ctx.Err() != nil {
			return nil, err
		}
		if err != nil && strings.Contains(err.Error(), "not a git repository (or any") {
			err = ErrNotRepository
		} else if err == nil {
			err = fmt.Errorf("git is older than %s, or the path has a line break in it", MinVersion)
		}
		return nil, fault.Failed("git", "cannot open the repository at %s: %w", r.Top, err).Then("Make `git status` work there first.")
	}
	r.GitDir, r.CommonDir = filepath.Clean(answers[0]), filepath.Clean(answers[1])
	r.SHA256, r.Bare, r.Top = answers[2] == "sha256", bare, r.GitDir
	if !bare {
		r.Top, r.Prefix = filepath.Clean(answers[4]), answers[5]
	}
	return r, nil
}

// WithEnv returns a copy of r whose commands get more variables.
func (r *Repo) WithEnv(env ...string) *Repo {
	c := *r
	c.env = slices.Concat(r.env, env)
	return &c
}

// WithWorkTree returns a copy of r whose commands take dir for the work tree.
func (r *Repo) WithWorkTree(dir string) *Repo {
	c := r.WithEnv("GIT_DIR="+r.GitDir, "GIT_WORK_TREE="+dir)
	c.Top = dir
	return c
}

// WithRoot returns a copy of r for the wiki at root, a path from the top.
func (r *Repo) WithRoot(root string) *Repo {
	c := *r
	if c.Prefix = strings.Trim(filepath.ToSlash(filepath.Clean(root)), "/") + "/"; c.Prefix == "./" || c.Prefix == "/" {
		c.Prefix = ""
	}
	return &c
}

// Unattended returns a copy of r whose commands fail rather than ask for credentials.
func (r *Repo) Unattended() *Repo {
	c := *r
	c.unattended = true
	return &c
}

// Getenv returns a variable that r's commands get beyond the usual ones.
func (r *Repo) Getenv(name string) string {
	for _, entry := range slices.Backward(r.env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// Root returns the wiki's folder.
func (r *Repo) Root() string { return filepath.Join(r.Top, filepath.FromSlash(r.Prefix)) }

// FromRoot turns a path from the top into one from the wiki's root.
func (r *Repo) FromRoot(path string) (relative string, inside bool) {
	if rest, ok := strings.CutPrefix(path, r.Prefix); ok {
		return rest, true
	}
	return strings.Repeat("../", strings.Count(r.Prefix, "/")) + path, false
}

// SharedFile returns the path of a state file that all work trees share.
func (r *Repo) SharedFile(name string) string { return filepath.Join(r.CommonDir, "wikitool", name) }

// LocalFile returns the path of a state file of this work tree alone.
func (r *Repo) LocalFile(name string) string { return filepath.Join(r.GitDir, "wikitool", name) }

// Version returns git's version, and whether it is new enough.
func (r *Repo) Version(ctx context.Context) (version string, ok bool, err error) {
	out, err := r.Output(ctx, "version")
	version = strings.TrimPrefix(out, "git version ")
	numbers := func(s string) []int {
		var ns []int
		for part := range strings.SplitSeq(s, ".") {
			n, _ := strconv.Atoi(part) // a vendor's suffix counts as 0
			ns = append(ns, n)
		}
		return ns
	}
	return version, slices.Compare(numbers(version), numbers(MinVersion)) >= 0, err
}
