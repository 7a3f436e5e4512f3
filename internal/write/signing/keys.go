// Package signing finds approvers' keys on this machine, and signs with them.
//
// It never handles a passphrase or a device itself. [Key.Sign] runs ssh-keygen, so whatever works for that works here.
// [Record] is what a clone remembers about approvals.
package signing

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"wikitool/internal/config/approver"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/text/plain"
)

// Key is a key that this machine may be able to sign with.
type Key struct {
	// File is "" for a key that is only known from the agent.
	File string
	// Public is nil if the file does not give it away before it has signed.
	Public ssh.PublicKey
	// isPrivate is true if the file has the private half, and isOpen if no passphrase or device guards that.
	isPrivate, isOpen bool
}

// Place says where the key is, for people.
func (k Key) Place() string {
	if k.File == "" {
		return "ssh-agent"
	}
	return plain.Line(k.File)
}

// maxKeyFile is far above the size of any key.
const maxKeyFile = 64 << 10

// Open reads a file that holds a private key, or the public half of one.
func Open(file string) (Key, error) {
	data, err := readSmall(file)
	if err != nil {
		return Key{}, fault.Usage(fault.CodeKey, "cannot read the key: %w", err).Then("Give --key the path of an SSH key, such as ~/.ssh/id_ed25519.")
	}
	key := Key{File: file, isPrivate: bytes.Contains(data, []byte("PRIVATE KEY-----"))}
	if !key.isPrivate {
		key.Public, _, _, _, err = ssh.ParseAuthorizedKey(data)
		if err != nil {
			return Key{}, fault.Usage(fault.CodeKey, "%s is no SSH key", plain.Line(file)).Then("Give --key a private key, or the .pub file of one that your agent has.")
		}
		return key, nil
	}
	signer, err := ssh.ParsePrivateKey(data)
	if err == nil {
		key.Public = signer.PublicKey()
		key.isOpen = true
	} else if locked, ok := errors.AsType[*ssh.PassphraseMissingError](err); ok {
		key.Public = locked.PublicKey
	}
	// The library reads neither a FIDO key's file nor an encrypted one in the old format.
	if key.Public == nil {
		beside, _ := readSmall(file + ".pub")
		key.Public, _, _, _, _ = ssh.ParseAuthorizedKey(beside)
	}
	return key, nil
}

func readSmall(file string) ([]byte, error) {
	info, err := os.Stat(file)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxKeyFile {
		return nil, errors.New(plain.Line(file) + " is not a small, regular file")
	}
	return os.ReadFile(file)
}

// Find returns the approvers' keys that are here: in the agent, in the file that last approved in this clone,
// in the one that signs commits, and in ~/.ssh. A key that is in several places is listed for each.
func Find(ctx context.Context, repo *git.Repo, approvers approver.List) ([]Key, error) {
	record, err := ReadRecord(repo)
	if err != nil {
		return nil, err
	}
	settings, err := repo.Settings(ctx)
	if err != nil {
		return nil, err
	}
	keys := inAgent(ctx)
	for _, file := range keyFiles(record.KeyFile, settings.Get("user.signingkey")) {
		if key, err := Open(file); err == nil && key.isPrivate && key.Public != nil {
			keys = append(keys, key)
		}
	}
	return slices.DeleteFunc(keys, func(k Key) bool { return approvers.NameOf(k.Public) == "" }), nil
}

// keyFiles returns the named files and those in ~/.ssh and its folders, each once. A public key stands for the private one beside it.
func keyFiles(named ...string) []string {
	home, _ := os.UserHomeDir() // without one, there are only the named files
	folder := filepath.Join(home, ".ssh")
	for _, pattern := range [...]string{"*", "*/*"} {
		found, _ := fs.Glob(os.DirFS(folder), pattern) // the pattern is well formed
		for _, name := range found {
			named = append(named, filepath.Join(folder, name))
		}
	}
	var files []string
	for _, file := range named {
		if rest, ok := strings.CutPrefix(file, "~/"); ok {
			file = filepath.Join(home, rest)
		}
		file = strings.TrimSuffix(file, ".pub")
		if filepath.IsAbs(file) && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

// inAgent lists the agent's keys. ssh-add knows where the agent is on every system.
func inAgent(ctx context.Context) []Key {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second) // a password manager may first ask to be unlocked
	defer cancel()
	list := exec.CommandContext(ctx, "ssh-add", "-L")
	list.Stderr = io.Discard
	out, _ := list.Output() // there may be no agent, or no key in it
	var keys []Key
	for line := range bytes.Lines(out) {
		if public, _, _, _, err := ssh.ParseAuthorizedKey(line); err == nil {
			keys = append(keys, Key{Public: public})
		}
	}
	return keys
}
