package replica

import (
	"testing"

	"github.com/go-git/go-git/v5/plumbing/transport"
)

func TestAddresses(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ given, name, path string }{
		{given: "https://ann:secret@host.invalid/a.git/", name: "https://host.invalid/a.git/", path: "/a.git"},
		{given: "https://secret@host.invalid:8443/a?secret", name: "https://host.invalid:8443/a", path: "/a?secret"},
		{given: "ssh://git:secret@host.invalid/~/a.git", name: "ssh://git@host.invalid/~/a.git", path: "~/a.git"},
		{given: "git@host.invalid:team/a.git", name: "git@host.invalid:team/a.git", path: "team/a.git"},
		{given: "git:secret@host.invalid:/a.git", name: "ssh://git@host.invalid/a.git", path: "/a.git"},
	} {
		endpoint, err := transport.NewEndpoint(c.given)
		if err != nil {
			t.Fatal(err)
		}
		name := nameOf(endpoint, c.given)
		_, _ = openRemote(name, endpoint, Options{}) // some lack a key
		if name != c.name || endpoint.Path != c.path {
			t.Errorf("%s is shown as %s, and asked for as %s", c.given, name, endpoint.Path)
		}
	}
}
