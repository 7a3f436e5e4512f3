// Package approver owns the list of people whose signature clears the gates.
package approver

import (
	"bytes"
	"crypto/rsa"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
)

// Approver is one key of one person. A person may have several.
type Approver struct {
	Name string
	Key  ssh.PublicKey
}

// List is the approvers of a wiki.
type List []Approver

// leastRSABits is the size below which an RSA key may be within an attacker's reach.
const leastRSABits = 2048

// Parse reads one line in the form of authorized_keys: the key's type, the key, and a name.
// Its errors never quote the line, which may be a private key that was pasted by mistake.
func Parse(line string) (Approver, error) {
	if strings.Contains(line, "PRIVATE KEY") {
		return Approver{}, errors.New("this is a private key; take it out, and list the line in its .pub file")
	}
	key, name, options, _, err := ssh.ParseAuthorizedKey([]byte(line))
	if err != nil {
		return Approver{}, errors.New(`this is not an SSH public key; give the line in its .pub file, such as "ssh-ed25519 AAAA... NAME"`)
	}
	// An option such as from= promises a limit that nothing here could keep.
	if len(options) > 0 {
		return Approver{}, errors.New("the line must start with the key's type; take out what stands before it, and put the name at the end")
	}
	if name == "" {
		return Approver{}, errors.New("the key needs a name after it, which refusals and the history show")
	}
	return Approver{Name: name, Key: key}, checkStrength(key)
}

func checkStrength(key ssh.PublicKey) error {
	switch key.Type() {
	case ssh.KeyAlgoED25519, ssh.KeyAlgoSKED25519, ssh.KeyAlgoSKECDSA256, ssh.KeyAlgoECDSA256, ssh.KeyAlgoECDSA384, ssh.KeyAlgoECDSA521:
		return nil
	case ssh.KeyAlgoRSA:
		bits := key.(ssh.CryptoPublicKey).CryptoPublicKey().(*rsa.PublicKey).N.BitLen()
		if bits < leastRSABits {
			return fmt.Errorf("an RSA key needs %d bits or more, and this has %d", leastRSABits, bits)
		}
		return nil
	}
	return fmt.Errorf("a key of the type %s cannot approve; use a plain Ed25519, ECDSA or RSA key", key.Type())
}

// NameOf returns the name under which a key is listed, or "".
func (l List) NameOf(key ssh.PublicKey) string {
	for _, a := range l {
		if bytes.Equal(a.Key.Marshal(), key.Marshal()) {
			return a.Name
		}
	}
	return ""
}

// Names returns each name once, in the order of the list. It is never nil.
func (l List) Names() []string {
	names := []string{}
	for _, a := range l {
		if !slices.Contains(names, a.Name) {
			names = append(names, a.Name)
		}
	}
	return names
}

// Shared returns the approvers whose keys another list has too.
func (l List) Shared(other List) List {
	return slices.DeleteFunc(slices.Clone(l), func(a Approver) bool { return other.NameOf(a.Key) == "" })
}
