package doctor

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"wikitool/hooks"
	"wikitool/internal/config"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/query/approvers"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/write/signing"
)

const enforceAdvice = "On your own server, run `wikitool hooks install --server` in the bare repository. " +
	"On a forge, protect the branch and require a check that runs `wikitool doctor --since BASE --gates`."

// approversInForce returns those of the remote's default branch as last fetched, and that branch's tip.
func (d *checker) approversInForce(ctx context.Context) (approvers.InForce, git.ID, error) {
	remote, err := outgoing.LastFetched(ctx, d.repo, d.remoteName())
	if err != nil {
		return approvers.InForce{}, "", err
	}
	inForce, err := approvers.At(ctx, d.repo, remote.DefaultTip())
	return inForce, remote.DefaultTip(), err
}

// approvals says whether anything beyond this machine holds a change to the approvers. It claims only what it has seen.
func (d *checker) approvals(ctx context.Context) (Check, error) {
	if d.repo.Bare {
		return d.approvalsOnServer(ctx)
	}
	inForce, tip, err := d.approversInForce(ctx)
	if err != nil {
		return Check{}, err
	}
	if !inForce.Required && len(d.cfg.Publish.Approvers) > 0 {
		return warn("the approvers in "+config.FileName+" do not count yet, since the remote's default branch lists none", "wikitool publish"), nil
	}
	if !inForce.Required {
		return ok("no approvers are listed, so whoever has a token can confirm"), nil
	}
	who := "approvals by " + plain.List(inForce.Names(), 5)
	server, evidence, err := d.askServer(ctx)
	if err != nil {
		return Check{}, err
	}
	if server == enforces {
		return ok(who + " are enforced by the server: " + evidence), nil
	}
	workflow, err := d.gatesWorkflow(ctx, tip)
	if err != nil {
		return Check{}, err
	}
	if workflow != "" {
		return ok(who + " are checked in CI, by " + plain.Line(workflow) + "; that enforces them only if the forge protects the branch and requires the check, which cannot be seen from here"), nil
	}
	if server == unknown {
		return warn(who+" are checked on this machine, and whether the server checks them is not known: "+evidence, "If it has the hook, the next `wikitool publish` shows that. "+enforceAdvice), nil
	}
	return warn(who+" are only checked on this machine, where an agent can skip the check: "+evidence+", and no workflow runs the gates", enforceAdvice), nil
}

// enforcement is what is known of a server.
type enforcement uint8

const (
	unknown enforcement = iota
	enforces
	doesNotEnforce
)

// askServer tries the hook of a remote on this disk. Of any other it knows what that said at the last publish.
func (d *checker) askServer(ctx context.Context) (server enforcement, evidence string, err error) {
	if !slices.Contains(d.settings.Remotes(), d.remoteName()) {
		return doesNotEnforce, "there is no remote", nil
	}
	urls, err := d.repo.PushURLs(ctx, d.remoteName())
	if err != nil {
		return unknown, "", err
	}
	record, err := signing.ReadRecord(d.repo)
	if err != nil {
		return unknown, "", err
	}
	for _, url := range urls {
		last, hasPushed := record.Servers[signing.ServerKey(d.repo, url)]
		day := last.Time.Local().Format(time.DateOnly)
		switch dir, isLocal := localFolder(d.repo.Top, url); {
		case isLocal:
			if err := hooks.ProbeServer(ctx, dir, string(d.repo.RepoPath("."))); err != nil {
				return doesNotEnforce, "the remote does not vouch for them, since " + err.Error(), ctx.Err()
			}
			evidence = "its hook answers. It is a folder here, so keep agents from writing to it"
		case !hasPushed:
			return unknown, "nothing has been published from this clone since they were listed", nil
		case !last.Enforces:
			return doesNotEnforce, "the server did not check them at the last publish, on " + day, nil
		default:
			evidence = "its hook said so at the last publish, on " + day
		}
	}
	return enforces, evidence, nil
}

// localFolder returns the folder that a remote's URL names, unless it is reached through a network.
func localFolder(top, url string) (dir string, isLocal bool) {
	if path, ok := strings.CutPrefix(url, "file://"); ok {
		return path, true
	}
	if filepath.IsAbs(url) {
		return url, true
	}
	// For git, a colon before the first slash ends a scheme or a host.
	first, _, _ := strings.Cut(url, "/")
	return filepath.Join(top, url), !strings.Contains(first, ":")
}

// gatesWorkflow returns a CI file in a commit that runs the gates, or "".
func (d *checker) gatesWorkflow(ctx context.Context, commit git.ID) (relpath.Repo, error) {
	files, err := d.repo.Tree(ctx, commit)
	if err != nil {
		return "", err
	}
	runsGates := regexp.MustCompile(`(?m)^[^#\n]*wikitool\b[^#\n]*\bdoctor\b[^#\n]*--gates\b`)
	for _, file := range files {
		if !isWorkflow(file.Path) || !file.IsRegular() {
			continue
		}
		if text, err := d.repo.ReadObject(ctx, file.ID, 1<<20); err == nil && runsGates.Match(text) {
			return file.Path, nil
		}
	}
	return "", ctx.Err()
}

func isWorkflow(file relpath.Repo) bool {
	folders := []relpath.Repo{".github/workflows", ".gitea/workflows", ".forgejo/workflows", ".gitlab/ci", ".circleci", ".woodpecker", ".buildkite"}
	atTop := ".gitlab-ci.yml .woodpecker.yml .woodpecker.yaml .drone.yml .travis.yml azure-pipelines.yml bitbucket-pipelines.yml Jenkinsfile"
	return slices.Contains(folders, file.Dir()) || plain.Among(string(file), atTop)
}

// approvalsOnServer checks that the hook guards each wiki here that has approvers.
func (d *checker) approvalsOnServer(ctx context.Context) (Check, error) {
	remote, err := outgoing.ServerRefs(ctx, d.repo)
	if err != nil {
		return Check{}, err
	}
	wikis, err := outgoing.Wikis(ctx, d.repo, remote.DefaultTip())
	if err != nil {
		return Check{}, err
	}
	var guarded []string
	for _, wiki := range wikis {
		inForce, err := approvers.At(ctx, d.repo.WithRoot(wiki), remote.DefaultTip())
		if err != nil {
			return Check{}, err
		}
		if !inForce.Required {
			continue
		}
		if err := hooks.ProbeServer(ctx, d.Root, string(wiki)); err != nil {
			fix := plain.Shell("wikitool", "hooks", "install", "--server", "--wiki", string(wiki))
			return warn("this server does not enforce the approvals of the wiki in "+plain.Line(wiki)+", since "+err.Error(), fix), nil
		}
		guarded = append(guarded, plain.List(inForce.Names(), 5))
	}
	if len(guarded) == 0 {
		return ok("no approvers are listed, so whoever has a pass can confirm"), nil
	}
	return ok("this server enforces approvals by " + strings.Join(guarded, "; ")), nil
}

// approverKeys looks for a key with which an agent on this machine could approve its own change.
func (d *checker) approverKeys(ctx context.Context) (Check, error) {
	inForce, _, err := d.approversInForce(ctx)
	if err != nil {
		return Check{}, err
	}
	// A key that is yet to be published is best found before it counts.
	listed := slices.Concat(inForce.List, d.cfg.Publish.Approvers)
	if len(listed) == 0 {
		return ok("no approvers are listed"), nil
	}
	keys, err := signing.Find(ctx, d.repo, listed)
	if err != nil {
		return Check{}, err
	}
	var open, guarded []string
	for _, key := range keys {
		described := "that of " + listed.NameOf(key.Public) + " in " + key.Place()
		if key.SignsUnasked(ctx) {
			open = append(open, described)
		} else {
			guarded = append(guarded, described)
		}
	}
	switch {
	case len(open) > 0:
		return warn("an approver's key here signs without asking anyone, so an agent here can use it: "+plain.List(open, 5),
			"Give a file a passphrase with `ssh-keygen -p -f FILE`, and load a key into ssh-agent only with `ssh-add -c`. Or use a FIDO key, or keep the key on another machine."), nil
	case len(guarded) > 0:
		return ok("the approver's key here does not sign without a person: " + plain.List(guarded, 5)), nil
	}
	return ok("no approver's key is in ssh-agent or in ~/.ssh"), nil
}
