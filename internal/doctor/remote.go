package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"wikitool/internal/config"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/text/plain"
	gitwrite "wikitool/internal/write/git"
	"wikitool/internal/write/remotes"
)

func (d *checker) remoteName() string { return outgoing.DefaultRemote(d.settings, &d.cfg, d.branch) }

func (d *checker) remote(ctx context.Context) (Check, error) {
	name := d.remoteName()
	all := d.settings.Remotes()
	if len(all) == 0 {
		return warn("there is no remote to publish to", "git remote add origin URL"), nil
	}
	if !slices.Contains(all, name) {
		return fail(fmt.Sprintf("there is no remote called %q", plain.Redact(name)), "Set publish.remote in .wikitool.yml to one of: "+plain.List(all, 10)), nil
	}
	urls, err := d.repo.PushURLs(ctx, name)
	return ok(name + " is " + plain.Redact(strings.Join(urls, ", "))), err
}

func (d *checker) upstream(ctx context.Context) (Check, error) {
	if d.branch == "" {
		return warn("HEAD is detached, so there is no branch to publish", "git switch BRANCH"), nil
	}
	merge := d.settings.Get("branch." + d.branch + ".merge")
	if merge == "" {
		return warn(d.branch+" has no upstream yet", "wikitool publish, which sets it"), nil
	}
	ahead, behind, err := d.repo.AheadBehind(ctx)
	return ok(fmt.Sprintf("%s follows %s/%s: %d ahead, %d behind when last fetched", d.branch,
		plain.Redact(d.settings.Get("branch."+d.branch+".remote")), git.Ref(merge).Branch(), ahead, behind)), err
}

func (d *checker) publishRemotes(ctx context.Context) (Check, error) {
	name := d.remoteName()
	allow := plain.Shell("wikitool", "remotes", "allow", name)
	r, err := remotes.ListRemotes(ctx, d.repo)
	if err != nil {
		f := fault.From(err)
		return fail("Gate armed: every push is refused. "+f.Message, f.Hint), nil
	}
	if !r.Armed {
		if len(r.Remotes) > 1 && !d.CI {
			return warn(fmt.Sprintf("Gate not armed: there are %d remotes, and every target passes", len(r.Remotes)), allow), nil
		}
		return ok("Gate not armed: there is no allow-list, so every target passes; `wikitool init` makes one"), nil
	}
	// CI clones by a URL of its own, and does not publish.
	i := slices.IndexFunc(r.Remotes, func(s remotes.RemoteStatus) bool { return s.Name == name })
	if i >= 0 && !r.Remotes[i].Allowed && !d.CI {
		return fail("Gate armed: "+name+" ("+strings.Join(r.Remotes[i].URLs, ", ")+") is not on the allow-list", "If that is the right place: "+allow), nil
	}
	message := "Gate armed: pushes may go to " + plain.List(r.URLs, 5)
	if len(r.URLs) == 0 {
		message = "Gate armed: the allow-list is empty"
	}
	if !r.InFile {
		message += " (remembered; " + config.AllowListFile + " is not here)"
	}
	return ok(message), nil
}

func (d *checker) online(ctx context.Context) (Check, error) {
	name := d.remoteName()
	if !slices.Contains(d.settings.Remotes(), name) {
		return warn("there is no remote to reach", "git remote add origin URL"), nil
	}
	timeout, err := config.NetworkTimeout(d.Root)
	if err != nil {
		return Check{}, err
	}
	if _, _, err := gitwrite.List(ctx, d.repo.Unattended().WithTimeout(timeout), gitwrite.Address{Name: name}); err != nil {
		return fail("cannot reach "+name+": "+err.Error(), "Check the network, the URL and your credentials with `"+plain.Shell("git", "ls-remote", name)+"`."), nil
	}
	return ok(name + " answers"), nil
}
