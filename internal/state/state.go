// Package state reads and saves the records that wikitool keeps for itself, mostly in the git
// directory.
//
// A record is a struct that embeds [Header], stored as JSON. [Read] refuses one from a newer release,
// and [Write] replaces one so that a crash leaves it wholly old or wholly new.
package state

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"wikitool/internal/atomicfile"
	"wikitool/internal/fault"
)

// Version is the version of every record that this release writes.
const Version = 1

// Header opens every record.
type Header struct {
	Version int `json:"version"`
}

// Current returns the header for a record that is about to be written.
func Current() Header { return Header{Version: Version} }

// Read returns the record in a file, or nil if there is no such file.
func Read[T any](path string) (*T, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var header Header
	var record T
	if err == nil {
		err = json.Unmarshal(data, &header)
	}
	if err == nil && header.Version > Version {
		return nil, fault.Failed(fault.CodeState, "%s was written by a newer wikitool", path).Then("Upgrade wikitool.")
	}
	if err == nil {
		err = json.Unmarshal(data, &record)
	}
	if err != nil {
		return nil, fault.Failed(fault.CodeState, "cannot read %s: %w", path, err).
			Then("Repair or delete that file; it holds none of your text.")
	}
	return &record, nil
}

// Encode returns the content of a record's file. It is for a record that lies among the user's files,
// and so is saved through package change.
func Encode[T any](record T) ([]byte, error) {
	data, err := json.MarshalIndent(record, "", "  ")
	return append(data, '\n'), err
}

// FileOutsideGit returns the path of a record for a folder that is not in git. It is kept with the user's settings.
func FileOutsideGit(folder, name string) string {
	dir, err := os.UserConfigDir()
	if err != nil {
		dir = os.TempDir()
	}
	// The first release named the folder by git's SHA-256 id for its path.
	id := Digest(fmt.Appendf(nil, "blob %d\x00%s", len(folder), folder))
	return filepath.Join(dir, "wikitool", id[:16], name)
}

// Digest is how a record remembers a file's content, to tell later whether it has changed.
func Digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Write replaces the record in a file, durably. A file that holds it already is not touched.
func Write[T any](path string, record T) error { return write(path, record, 0o666) }

// WritePrivate is like Write, but only the user can read a new file.
func WritePrivate[T any](path string, record T) error { return write(path, record, 0o600) }

func write[T any](path string, record T, perm fs.FileMode) error {
	data, err := Encode(record)
	if err != nil {
		return err
	}
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return nil
	}
	return atomicfile.Write(path, data, perm)
}
