package approval

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/sha512"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"

	"wikitool/internal/git"
	"wikitool/internal/text/relpath"
)

// stored is an approval as histories have it, signed by OpenSSH 9.2. Never change it: a new format gets a sample of its own.
const stored = `Approve 2222222222 for main

wikitool approval 1
wiki "docs"
branch "refs/heads/main"
base 1111111111111111111111111111111111111111
commit 2222222222222222222222222222222222222222

-----BEGIN SSH SIGNATURE-----
U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAgmUYsj6kG5AcgnrqvpcHSnTQDrw
oa6RX+iAX2/asyoJAAAAARd2lraXRvb2wtYXBwcm92YWwAAAAAAAAABnNoYTUxMgAAAFMA
AAALc3NoLWVkMjU1MTkAAABAlcidtzmjEjMkpTA7q/bk5pvR/cR9LIGgzSDCerBX5zFeir
H8f9qQRk3LxMa2/7ccobKbk30fFobOTxtydpViDw==
-----END SSH SIGNATURE-----
`

func storedStatement() Statement {
	return Statement{Wiki: "docs", Branch: "refs/heads/main", Bases: []git.ID{git.ID(strings.Repeat("1", 40))}, Commit: git.ID(strings.Repeat("2", 40))}
}

func check(message string) (*Approval, error) {
	a, err := Parse(message)
	if err != nil {
		return nil, err
	}
	return a, a.Verify()
}

func TestAStoredApprovalStillVerifies(t *testing.T) {
	a, err := check(stored)
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(a.Statement, storedStatement()) {
		t.Errorf("got %+v", a.Statement)
	}
	if got := ssh.FingerprintSHA256(a.Key()); got != "SHA256:Jtt7DRatjqxyaNV+cEC4pXl1Fx3MLKkZQiXuqG7XxCs" {
		t.Errorf("the key is %s", got)
	}
}

func TestNothingInTheMessageCanChange(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`wiki "docs"`, `wiki "."`, "false"},
		{"main", "side", "false"},
		{"base 1", "base 3", "false"},
		{"2222222222", "3333333333", "false"},
		{"\ncommit", "\nbase " + strings.Repeat("3", 40) + "\ncommit", "false"},
		{"Approve", "Bless", "not as"},
		{"\ncommit", "\nnote hello\ncommit", "not as"},
		{`"docs"`, "`docs`", "not as"},
		{"refs/heads/", "refs/tags/", "not as"},
		{"END SSH SIGNATURE-----\n", "END SSH SIGNATURE-----\nMore\n", "not as"},
		{"BEGIN SSH SIGNATURE-----\n", "BEGIN SSH SIGNATURE-----\nComment: more\n\n", "not as"},
		{"END SSH SIGNATURE-----\n", "END SSH SIGNATURE-----" + strings.Repeat("\n", maxMessage), "not as"},
		{"U1NIU0lH", "U1NIU0lI", "cannot be read"},
		{"approval 1", "approval 2", "newer wikitool"},
		{"wikitool approval", "An approval", "no approval"},
	} {
		if _, err := check(strings.ReplaceAll(stored, c.old, c.new)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q for %q: got %v, want %q", c.new[:min(len(c.new), 60)], c.old, err, c.want)
		}
	}
}

func TestAnApprovalBelongsOnItsCommitAlone(t *testing.T) {
	approved := storedStatement().Commit
	other := storedStatement().Bases[0]
	for _, c := range []struct {
		parents []git.ID
		want    error
	}{{[]git.ID{approved}, nil}, {[]git.ID{other}, ErrMoved}, {[]git.ID{approved, other}, ErrMoved}, {nil, ErrMoved}} {
		if _, err := In(git.CommitInfo{Parents: c.parents, Message: stored}); !errors.Is(err, c.want) {
			t.Errorf("%v: got %v", c.parents, err)
		}
	}
}

func TestBytesAfterASignatureAreRefused(t *testing.T) {
	a, _ := Parse(stored)
	a.signature.Signature.Rest = []byte("unsigned")
	if _, err := check(a.Message()); !errors.Is(err, errMalformed) {
		t.Errorf("got %v", err)
	}
}

// signAsFIDO does in software what OpenSSH's PROTOCOL.sshsig and PROTOCOL.u2f have a hardware key do.
func signAsFIDO(t *testing.T, text string, flags byte) *sshsig.Signature {
	const application = "ssh:"
	private := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	public, err := ssh.ParsePublicKey(ssh.Marshal(struct{ Type, Key, Application string }{
		Type: ssh.KeyAlgoSKED25519, Key: string(private.Public().(ed25519.PublicKey)), Application: application,
	}))
	if err != nil {
		t.Fatal(err)
	}
	textHash := sha512.Sum512([]byte(text))
	wrapped := append([]byte("SSHSIG"), ssh.Marshal(struct{ Namespace, Reserved, Algorithm, Hash string }{
		Namespace: Namespace, Algorithm: "sha512", Hash: string(textHash[:]),
	})...)
	applicationHash := sha256.Sum256([]byte(application))
	wrappedHash := sha256.Sum256(wrapped)
	flagsAndCounter := []byte{flags, 0, 0, 0, 7}
	blob := ed25519.Sign(private, bytes.Join([][]byte{applicationHash[:], flagsAndCounter, wrappedHash[:]}, nil))
	return &sshsig.Signature{
		Version: 1, PublicKey: public, Namespace: Namespace, HashAlgorithm: sshsig.HashSHA512,
		Signature: &ssh.Signature{Format: ssh.KeyAlgoSKED25519, Blob: blob, Rest: flagsAndCounter},
	}
}

func TestAFIDOKeyMustShowTheTouch(t *testing.T) {
	const touch, pin = 0x01, 0x04
	s := storedStatement()
	for flags, counts := range map[byte]bool{touch: true, touch | pin: true, 0: false, pin: false} {
		a := &Approval{Statement: s, signature: signAsFIDO(t, s.Text(), flags)}
		_, err := check(a.Message())
		if counts && err != nil || !counts && (err == nil || !strings.Contains(err.Error(), "without a touch")) {
			t.Errorf("flags %#x: %v", flags, err)
		}
	}
	untouched := &Approval{Statement: s, signature: signAsFIDO(t, s.Text(), 0)}
	untouched.signature.Signature.Rest[0] = touch
	if _, err := check(untouched.Message()); err == nil {
		t.Error("a flag that was set afterwards counts")
	}
}

// The test above means something only if its signatures are those of a real key.
func TestOpenSSHTakesTheSimulatedFIDOSignature(t *testing.T) {
	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		t.Skip("needs ssh-keygen")
	}
	text := storedStatement().Text()
	file := filepath.Join(t.TempDir(), "signature")
	if err := os.WriteFile(file, sshsig.Armor(signAsFIDO(t, text, 0x01)), 0o600); err != nil {
		t.Fatal(err)
	}
	verify := exec.Command("ssh-keygen", "-Y", "check-novalidate", "-n", Namespace, "-s", file)
	verify.Stdin = strings.NewReader(text)
	if out, err := verify.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestAnyNameOfAWikiOrABranchComesBack(t *testing.T) {
	a, _ := Parse(stored)
	for _, name := range []string{"a b", `"quoted"`, "ключ", "\xff", "-----BEGIN"} {
		a.Wiki = relpath.Repo(name + "\n\ncommit x")
		a.Branch = git.BranchRef(name)
		got, err := Parse(a.Message())
		if err != nil || !reflect.DeepEqual(got.Statement, a.Statement) || !utf8.ValidString(a.Message()) {
			t.Errorf("%q: %+v, %v", name, got, err)
		}
	}
}

// Whatever is taken for an approval reads the same again, and the sample's key has signed nothing but the sample.
func FuzzParse(f *testing.F) {
	f.Add(stored)
	f.Add("Subject\n\nwikitool approval 1\nwiki \"\\n\"\n\n" + armorMark)
	original, _ := Parse(stored)
	f.Add(original.Message())
	f.Fuzz(func(t *testing.T, message string) {
		a, err := Parse(message)
		if err != nil {
			return
		}
		again, err := Parse(a.Message())
		if err != nil || again.Message() != a.Message() || unwrapped(message) != unwrapped(a.Message()) {
			t.Fatalf("%q reads as %q: %v", message, a.Message(), err)
		}
		isSameKey := bytes.Equal(a.Key().Marshal(), original.Key().Marshal())
		if a.Verify() == nil && isSameKey && a.Message() != original.Message() {
			t.Fatalf("a forgery verifies: %q", message)
		}
	})
}
