package approver

import (
	"crypto/rsa"
	"math/big"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
)

const exampleKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIJlGLI+pBuQHIJ66r6XB0p00A68KGukV/ogF9v2rMqCQ"

// rsaLine returns a line for a modulus of that size. Nobody has its private half.
func rsaLine(t *testing.T, bits int) string {
	modulus := new(big.Int).SetBit(big.NewInt(1), bits-1, 1)
	key, err := ssh.NewPublicKey(&rsa.PublicKey{N: modulus, E: 65537})
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key))) + " name"
}

func TestLinesThatNameAnApprover(t *testing.T) {
	for line, want := range map[string]string{
		exampleKey + " ada":           "ada",
		exampleKey + "\tA B (laptop)": "A B (laptop)",
		rsaLine(t, 2048):              "name",
	} {
		if got, err := Parse(line); err != nil || got.Name != want {
			t.Errorf("%q: %q, %v", line, got.Name, err)
		}
	}
}

func TestLinesThatAreRefused(t *testing.T) {
	for line, want := range map[string]string{
		exampleKey:                                 "needs a name",
		exampleKey[:50] + " ada":                   "not an SSH public key",
		"SHA256:Jtt7DRatjqxyaNV ada":               "not an SSH public key",
		"ada " + exampleKey:                        "must start with the key's type",
		"no-touch-required " + exampleKey + " ada": "must start with the key's type",
		"-----BEGIN OPENSSH PRIVATE KEY----- hush": "private key",
		rsaLine(t, 1024):                           "2048 bits",
	} {
		if _, err := Parse(line); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q: got %v, want %q", line, err, want)
		}
	}
}

func TestOnlyKeysOnBothListsAreShared(t *testing.T) {
	first, _ := Parse(exampleKey + " ada")
	second, _ := Parse(rsaLine(t, 2048))
	sameName := Approver{Name: "ada", Key: second.Key}
	if got := (List{first, second}).Shared(List{sameName}); len(got) != 1 || got[0].Name != second.Name {
		t.Errorf("got %v", got.Names())
	}
}
