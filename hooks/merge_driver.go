package hooks

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"wikitool/internal/git"
	"wikitool/internal/git/draft"
	"wikitool/internal/page"
	"wikitool/internal/write/change"
	gitwrite "wikitool/internal/write/git"
)

// driverKey is the setting that holds the merge driver's command.
const driverKey = "merge." + draft.DriverName + ".driver"

// driverCommand asks wikitool only where git finds a conflict. If wikitool cannot merge
// the file either, or is not there, git leaves its usual markers. git quotes %P itself.
const driverCommand = `wikitool_saved="$(git rev-parse --git-common-dir)/wikitool/program"; ` +
	`if [ -r "$wikitool_saved" ]; then IFS= read -r wikitool_program <"$wikitool_saved"; fi; ` +
	`if [ ! -x "$wikitool_program" ]; then wikitool_program=wikitool; fi; ` +
	`if ! git merge-file --quiet --stdout %A %O %B >/dev/null && "$wikitool_program" hooks run merge -- %O %A %B %P; then exit 0; fi; ` +
	draft.LineDriver

// attributesFile belongs to this clone alone. In a shared .gitattributes, the lines would name a driver that others lack.
func (s *installation) attributesFile() string {
	return filepath.Join(s.repo.CommonDir, "info", "attributes")
}

// attributesBlock returns the lines that give the pages of some wikis to the driver.
func attributesBlock(roots []string) string {
	listed, _ := json.Marshal(roots) // strings always encode
	literally := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
	var lines strings.Builder
	for _, root := range roots {
		for _, extension := range page.Extensions() {
			pattern := path.Join("/", literally.Replace(root), "**", "*"+extension)
			fmt.Fprintf(&lines, "%s merge=%s\n", git.Quote(pattern), draft.DriverName)
		}
	}
	return blockStart + rootsLabel + string(listed) + "\n" + lines.String() + blockEnd
}

func (s *installation) driverStatus(ctx context.Context) (Hook, error) {
	settings, err := s.repo.Settings(ctx)
	_, found, _ := cutBlock(readText(s.attributesFile()))
	h := Hook{Name: Merge, State: On, Path: s.attributesFile(), Wikis: append([]string{}, rootsOf(found)...)}
	switch command := settings.Get(driverKey); {
	case command == "" || !slices.Contains(h.Wikis, string(s.root())):
		h.State = Off
	case command != driverCommand || found != attributesBlock(h.Wikis):
		h.State = Outdated
	}
	if h.State != On {
		h.Fix = "wikitool hooks install --merge"
	}
	return h, err
}

func (s *installation) installDriver(ctx context.Context) (Hook, error) {
	before, err := s.driverStatus(ctx)
	if err != nil {
		return Hook{}, err
	}
	roots := slices.Compact(slices.Sorted(slices.Values(append(before.Wikis, string(s.root())))))
	s.record.Roots[Merge] = roots
	if err := gitwrite.SetConfig(ctx, s.repo, driverKey, driverCommand); err != nil {
		return Hook{}, err
	}
	// The block goes first, so that the user's own lines win.
	_, err = s.writer.Rewrite(ctx, s.attributesFile(), change.SameMode, func(old []byte) ([]byte, error) {
		head, _, tail := cutBlock(string(old))
		return []byte(attributesBlock(roots) + head + tail), nil
	})
	return Hook{Name: Merge, State: On, Path: before.Path, Wikis: roots, Changed: before.State != On}, err
}

func (s *installation) uninstallDriver(ctx context.Context) (Hook, error) {
	h := Hook{Name: Merge, State: Off, Path: s.attributesFile(), Wikis: []string{}}
	delete(s.record.Roots, Merge)
	var err error
	h.Changed, err = s.writer.Rewrite(ctx, h.Path, change.SameMode, func(old []byte) ([]byte, error) {
		head, found, tail := cutBlock(string(old))
		switch {
		case found == "":
			return old, nil
		case head+tail == "":
			return nil, nil
		}
		return []byte(head + tail), nil
	})
	return h, errors.Join(err, gitwrite.SetConfig(ctx, s.repo, driverKey, ""))
}
