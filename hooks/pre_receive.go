package hooks

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"

	"wikitool/internal/fault"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
	"wikitool/internal/write/publish"
)

// preReceive measures every push, whatever the client says. A person approves one with a push option
// that holds its pass, or with a signature where there are approvers. Either clears the same gates as a token, so never a credential.
func preReceive(ctx context.Context, g *gateRun, lines []refLine) error {
	remote, err := outgoing.ServerRefs(ctx, g.repo)
	if err != nil {
		return err
	}
	updates := updatesOf(lines)
	measured, err := g.Measure(ctx, outgoing.Request{Name: "this server", Remote: remote, Updates: updates, AlsoChecked: relpath.Convert[relpath.Repo](g.Wikis)})
	if err != nil {
		return err
	}
	option := publish.PassOption(updates...)
	token := ""
	if hasPushOption(option) {
		token = measured.Verdict.Token
	}
	if !measured.Verdict.Allows(token) {
		return g.refuse(ctx, measured, report.Advice{
			Opening: "The server took nothing.",
			Confirm: "git push -o " + option + "\n\nKeep the rest of the command as it was, WIKITOOL_CONFIRM too if it had that.\nA confirmed `wikitool publish` sends this by itself.",
			Approve: g.approveCommand(ctx, measured),
		})
	}
	if measured.Policy.Signatures {
		fmt.Fprintln(g.Stderr, publish.EnforcedLine(g.repo.RepoPath(".")))
	}
	return nil
}

// hasPushOption looks only at push options, since over a local path the client's environment arrives too.
func hasPushOption(option string) bool {
	count, _ := strconv.Atoi(os.Getenv("GIT_PUSH_OPTION_COUNT"))
	for i := range count {
		if os.Getenv("GIT_PUSH_OPTION_"+strconv.Itoa(i)) == option {
			return true
		}
	}
	return false
}

// serverRoots returns the wikis that a server's hook is to guard. A mistyped
// name would switch the gates off unnoticed, so each must exist if anything does.
func (s *installation) serverRoots(ctx context.Context, named []string) ([]relpath.Repo, error) {
	remote, err := outgoing.ServerRefs(ctx, s.repo)
	if err != nil {
		return nil, err
	}
	tip := remote.DefaultTip()
	var roots []relpath.Repo
	for _, name := range named {
		root := path.Clean(filepath.ToSlash(name))
		known := !path.IsAbs(root) && !glob.Under(root, "..")
		if known && tip != "" && root != "." {
			id, err := s.repo.Resolve(ctx, s.repo.FileAt(tip, relpath.Repo(root+"/")))
			if err != nil {
				return nil, err
			}
			known = id != ""
		}
		if !known {
			return nil, fault.Usage(fault.CodeUsage, "the default branch has no folder %q", name).
				Then("Give a path from the top of the repository, such as docs. Push the folder first if it is new.")
		}
		roots = append(roots, relpath.Repo(root))
	}
	if len(roots) == 0 {
		roots = relpath.Convert[relpath.Repo](s.record.Roots[PreReceive])
	}
	if len(roots) == 0 {
		roots, err = outgoing.Wikis(ctx, s.repo, tip)
	}
	if len(roots) == 0 {
		roots = []relpath.Repo{"."}
	}
	return roots, err
}
