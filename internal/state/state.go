// Package state reads the records that wikitool keeps in the git directory.
// Each is a JSON file with a version.
package state

import (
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
func Current() Header { return Header{Version} }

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
		return nil, fault.Failed("state", "%s was written by a newer wikitool", path).Then("Upgrade wikitool.")
	}
	if err == nil {
		err = json.Unmarshal(data, &record)
	}
	if err != nil {
		return nil, fault.Failed("state", "cannot read %s: %w", path, err).Then("Repair or delete that file; it holds none of your text.")
	}
	return &record, nil
}

// Encode returns the content of a record's file.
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

// Write replaces the record in a file, durably.
func Write[T any](path string, record T) error {
	data, err := Encode(record)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data, 0o666)
}
