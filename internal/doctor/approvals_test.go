package doctor

import (
	"path/filepath"
	"testing"
)

func TestWhichRemotesAreFolders(t *testing.T) {
	top := t.TempDir()
	for url, want := range map[string]string{
		top:                            top,
		"file://" + top:                top,
		"remotes/a:b.git":              filepath.Join(top, "remotes/a:b.git"),
		"git@example.org:team/wiki":    "",
		"https://example.org/wiki.git": "",
	} {
		if dir, isLocal := localFolder(top, url); isLocal != (want != "") || isLocal && dir != want {
			t.Errorf("%s: %q, %t", url, dir, isLocal)
		}
	}
}
