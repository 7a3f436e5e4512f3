package signing

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"wikitool/internal/fault"
	"wikitool/internal/git/approval"
	"wikitool/internal/text/plain"
)

// Terminal is where ssh-keygen asks for a passphrase or a touch. The zero value is none.
type Terminal struct {
	In  io.Reader
	Err io.Writer
}

// Sign has ssh-keygen sign a statement, and checks the result as a server would.
func (k Key) Sign(ctx context.Context, s approval.Statement, terminal Terminal) (*approval.Approval, error) {
	armored, err := k.sign(ctx, approval.Namespace, s.Text(), terminal)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return nil, fault.Failed(fault.CodeSigning, "ssh-keygen is not on PATH").Then("Install OpenSSH 8.2 or newer.")
	case err != nil && k.isReadableByOthers():
		return nil, fault.Failed(fault.CodeSigning, "ssh-keygen does not use %s, since other users can read it", k.Place()).
			Then("Nothing was approved. Run `%s`, and then this command again.", plain.Shell("chmod", "600", k.File))
	case err != nil:
		return nil, fault.Failed(fault.CodeSigning, "ssh-keygen could not sign with the key in %s: %w", k.Place(), err).
			Then("Nothing was approved. Check the passphrase, the agent or the device, and run the command again.")
	}
	signed, err := approval.New(s, armored)
	if err == nil {
		err = signed.Verify()
	}
	if err != nil {
		return nil, fault.Failed(fault.CodeSigning, "the approval would not count, since %w", err).Then("Nothing was approved. Use another key.")
	}
	return signed, nil
}

func (k Key) isReadableByOthers() bool {
	info, err := os.Stat(k.File)
	return k.isPrivate && err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows"
}

// sign passes the text in a file, since ssh-keygen asks on the terminal only if that is its input.
func (k Key) sign(ctx context.Context, namespace, text string, terminal Terminal) (armored []byte, err error) {
	dir, err := os.MkdirTemp("", "wikitool-sign-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // it holds nothing secret
	keyFile := k.File
	if keyFile == "" {
		keyFile = filepath.Join(dir, "key.pub")
		if err := os.WriteFile(keyFile, ssh.MarshalAuthorizedKey(k.Public), 0o600); err != nil {
			return nil, err
		}
	}
	textFile := filepath.Join(dir, "statement")
	if err := os.WriteFile(textFile, []byte(text), 0o600); err != nil {
		return nil, err
	}
	var messages strings.Builder
	cmd := exec.CommandContext(ctx, "ssh-keygen", "-q", "-Y", "sign", "-n", namespace, "-f", keyFile, textFile)
	cmd.Stdin = terminal.In
	cmd.Stderr = &messages
	if terminal.Err != nil {
		cmd.Stderr = io.MultiWriter(&messages, terminal.Err)
	}
	cmd.WaitDelay = time.Second
	err = cmd.Run()
	if _, hasRun := errors.AsType[*exec.ExitError](err); hasRun {
		lines := strings.Split(strings.TrimSpace(messages.String()), "\n")
		return nil, errors.New(cmp.Or(plain.Clip(strings.TrimSpace(lines[len(lines)-1]), 300), err.Error()))
	} else if err != nil {
		return nil, err
	}
	return os.ReadFile(textFile + ".sig")
}

// SignsUnasked reports whether any program of this user can sign with the key, and nobody is asked.
//
// An agent does not say whether it would ask, so it is given something harmless to sign, and less time than a person needs to answer.
func (k Key) SignsUnasked(ctx context.Context) bool {
	// An approval by a FIDO key counts only with a touch.
	if approval.IsFIDO(k.Public) {
		return false
	}
	if k.File != "" {
		return k.isOpen
	}
	ctx, cancel := context.WithTimeout(ctx, 1500*time.Millisecond)
	defer cancel()
	_, err := k.sign(ctx, "wikitool-doctor", "This approves nothing.\n", Terminal{})
	return err == nil
}
