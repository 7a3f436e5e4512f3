package approvers

import (
	"bytes"
	"crypto/ed25519"
	"slices"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"wikitool/internal/config"
	"wikitool/internal/dev/sandbox"
	"wikitool/internal/git"
)

func TestMain(m *testing.M) { sandbox.Main(m, nil) }

// listing returns a configuration with a key for each letter, under that letter.
func listing(t *testing.T, letters string) string {
	text := "publish:\n  approvers:\n"
	for _, letter := range []byte(letters) {
		key, err := ssh.NewPublicKey(ed25519.NewKeyFromSeed(bytes.Repeat([]byte{letter}, ed25519.SeedSize)).Public())
		if err != nil {
			t.Fatal(err)
		}
		text += "    - " + strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key))) + " " + string(letter) + "\n"
	}
	return text
}

func TestWhichListIsInForce(t *testing.T) {
	d := sandbox.Repo(t, sandbox.Files{"page.md": "Text\n"})
	start := d.Git("rev-parse", "HEAD")
	commit := func(settings string, parents ...string) string {
		d.Write(sandbox.Files{config.FileName: settings})
		d.Git("add", "-A")
		args := []string{"commit-tree", "-m", "Settings", d.Git("write-tree")}
		for _, parent := range parents {
			args = append(args, "-p", parent)
		}
		return d.Git(args...)
	}
	const typo, unknownRule = "no_such_key: 1\n", "lint: {no-such-rule: off}\n"
	ab := commit(listing(t, "ab"), start)
	a := commit(listing(t, "a"), ab)
	repo, err := git.Open(t.Context(), d.Path)
	d.Must(err)
	for name, c := range map[string]struct {
		tip, want string
		required  bool
	}{
		"no commit":                       {},
		"no settings":                     {tip: start},
		"a valid list":                    {tip: a, want: "a", required: true},
		"a list that was taken out":       {tip: commit("", a)},
		"invalid, and never a list":       {tip: commit(typo, start)},
		"invalid twice over":              {tip: commit(typo+listing(t, "c"), commit(typo, a)), want: "a", required: true},
		"invalid by a rule's name":        {tip: commit(unknownRule+listing(t, "c"), a), want: "a", required: true},
		"an older list as a parent":       {tip: commit(typo, ab, a), want: "a", required: true},
		"a side with no list":             {tip: commit(typo, commit("", start), a), want: "a", required: true},
		"a side with a key of its own":    {tip: commit(typo, commit(listing(t, "ac"), start), ab), want: "a", required: true},
		"two sides with no key in common": {tip: commit(typo, commit(listing(t, "c"), start), ab), required: true},
	} {
		got, err := At(t.Context(), repo, git.ID(c.tip))
		if err != nil || got.Required != c.required || !slices.Equal(got.Names(), strings.Split(c.want, "")) {
			t.Errorf("%s: %q, required %t, %v", name, got.Names(), got.Required, err)
		}
	}
}
