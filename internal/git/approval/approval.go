// Package approval owns the form in which a person's approval travels, and the check of its signature.
//
// An approval is a commit that changes nothing, on top of the commit that it approves. Its message is a
// [Statement], followed by an SSH signature of that text. [In] finds one in a commit, and [Approval.Verify]
// checks the signature. Whether the key is an approver's, and whether the approval covers some push, is
// for the caller to decide.
package approval

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"

	"wikitool/internal/git"
	"wikitool/internal/text/relpath"
)

// Namespace keeps a signature that the same key made for anything else, such as a commit, from counting as an approval.
const Namespace = "wikitool-approval"

const (
	// versionMark opens the line that says which format the rest has.
	versionMark = "wikitool approval "
	version     = "1"
	armorMark   = "-----BEGIN SSH SIGNATURE-----\n"
	// maxMessage leaves room for the largest RSA key and the longest path.
	maxMessage = 32 << 10
)

// Statement is what an approver signs.
type Statement struct {
	// Wiki is the wiki's folder from the top, or ".". The commit's ancestry says which repository it is in.
	Wiki relpath.Repo
	// Branch is where the change may land.
	Branch git.Ref
	// Bases are the remote's commits that the approver compared with: that branch's tip, and the default one's.
	Bases []git.ID
	// Commit stands for every byte of the change, and of the commits before it.
	Commit git.ID
}

// Text returns the bytes that are signed. They are also the start of the commit's message.
func (s Statement) Text() string {
	var b strings.Builder
	// git alters a message that is not UTF-8.
	fmt.Fprintf(&b, "Approve %s for %s\n\n", git.Short(s.Commit), strings.ToValidUTF8(s.Branch.Branch(), "?"))
	b.WriteString(versionMark + version + "\n")
	fmt.Fprintf(&b, "wiki %+q\n", s.Wiki)
	fmt.Fprintf(&b, "branch %+q\n", s.Branch)
	for _, base := range s.Bases {
		fmt.Fprintf(&b, "base %s\n", base)
	}
	fmt.Fprintf(&b, "commit %s\n\n", s.Commit)
	return b.String()
}

// Approval is a statement with a signature, which may be false.
type Approval struct {
	Statement
	signature *sshsig.Signature
}

// New joins a statement and the signature that ssh-keygen has made of its text.
func New(s Statement, armored []byte) (*Approval, error) {
	signature, err := sshsig.Unarmor(armored)
	if err != nil {
		return nil, fmt.Errorf("its signature cannot be read: %w", err)
	}
	return &Approval{Statement: s, signature: signature}, nil
}

// Message returns the message of the approval's commit.
func (a *Approval) Message() string { return a.Text() + string(sshsig.Armor(a.signature)) }

// Key returns the key that claims to have signed.
func (a *Approval) Key() ssh.PublicKey { return a.signature.PublicKey }

// The reasons for which a commit holds no approval. Any other error completes the same sentence: "it does not count, since ...".
var (
	// ErrNone is an ordinary commit.
	ErrNone = errors.New("it is no approval")
	// ErrMoved is an approval on top of something else than it names.
	ErrMoved     = errors.New("it was made for another commit, and has been copied or rebased since")
	errMalformed = errors.New("its message is not as `wikitool approve` wrote it")
)

// Parse reads a commit's message. It takes only the text that [Approval.Message] gives, so that no word goes unsigned.
// The signature may be wrapped at any width.
func Parse(message string) (*Approval, error) {
	_, body, _ := strings.Cut(message, "\n\n")
	body, isApproval := strings.CutPrefix(body, versionMark)
	if !isApproval {
		return nil, ErrNone
	}
	if len(message) > maxMessage {
		return nil, errMalformed
	}
	given, body, _ := strings.Cut(body, "\n")
	if _, err := strconv.Atoi(given); err == nil && given != version {
		return nil, errors.New("it is in a format that needs a newer wikitool")
	}
	fields, signature, _ := strings.Cut(body, "\n\n"+armorMark)
	statement, ok := parseStatement(fields)
	if !ok {
		return nil, errMalformed
	}
	a, err := New(statement, []byte(armorMark+signature))
	if err != nil {
		return nil, err
	}
	armored, hasText := strings.CutPrefix(message, a.Text())
	if !hasText || unwrapped(armored) != unwrapped(string(sshsig.Armor(a.signature))) {
		return nil, errMalformed
	}
	return a, nil
}

func unwrapped(text string) string { return strings.ReplaceAll(text, "\n", "") }

// parseStatement is lenient about order and spelling, since Parse compares the result with its input.
func parseStatement(fields string) (s Statement, ok bool) {
	for line := range strings.SplitSeq(fields, "\n") {
		name, value, _ := strings.Cut(line, " ")
		unquoted, _ := strconv.Unquote(value)
		switch {
		case name == "wiki":
			s.Wiki = relpath.Repo(unquoted)
		case name == "branch":
			s.Branch = git.Ref(unquoted)
		case name == "base" && git.IsID(value):
			s.Bases = append(s.Bases, git.ID(value))
		case name == "commit" && git.IsID(value):
			s.Commit = git.ID(value)
		}
	}
	hasBases := len(s.Bases) == 1 || len(s.Bases) == 2
	return s, s.Wiki != "" && s.Branch.IsBranch() && hasBases && s.Commit != ""
}

// In returns the approval that a commit holds of its parent. The caller must check that the commit changes no file.
func In(c git.CommitInfo) (*Approval, error) {
	a, err := Parse(c.Message)
	if err != nil {
		return nil, err
	}
	if len(c.Parents) != 1 || c.Parents[0] != a.Commit {
		return nil, ErrMoved
	}
	return a, nil
}

// IsIn reports whether a commit holds an approval of its parent, which a rebase would destroy.
func IsIn(c git.CommitInfo) bool {
	_, err := In(c)
	return err == nil
}

// Verify checks that the key has signed the statement. Like In, it words its error as a reason.
func (a *Approval) Verify() error {
	if a.signature.Namespace != Namespace {
		return errors.New("its signature was made for another purpose than an approval")
	}
	if err := checkFlags(a.Key(), a.signature.Signature.Rest); err != nil {
		return err
	}
	if err := sshsig.Verify(bytes.NewBufferString(a.Text()), a.signature, a.Key(), a.signature.HashAlgorithm, Namespace); err != nil {
		return errors.New("its signature is false")
	}
	return nil
}

// IsFIDO reports whether a key lives in a hardware token that can ask for a touch.
func IsFIDO(key ssh.PublicKey) bool {
	return key.Type() == ssh.KeyAlgoSKED25519 || key.Type() == ssh.KeyAlgoSKECDSA256
}

// checkFlags looks at what follows the signature proper. A FIDO key puts its flags and a counter there, and signs them too.
func checkFlags(key ssh.PublicKey, rest []byte) error {
	const userPresent = 0x01
	switch {
	case !IsFIDO(key) && len(rest) > 0:
		return errMalformed
	case IsFIDO(key) && (len(rest) == 0 || rest[0]&userPresent == 0):
		return errors.New("its hardware key signed without a touch")
	}
	return nil
}
