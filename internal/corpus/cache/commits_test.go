package cache

import (
	"bytes"
	"fmt"
	"reflect"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"
)

func commitAt(time int64) *Commit {
	id := plumbing.ComputeHash(plumbing.CommitObject, fmt.Append(nil, time))
	return &Commit{
		ID: id, Tree: id, Parents: []plumbing.Hash{id}, Time: time, IsCompared: true,
		Files: []FileChange{{Path: "b.md", From: "a.md", After: id, Base: id}}, Moves: []Move{{Parent: 1, From: "a.md", Path: "b.md"}},
	}
}

const storedCommits = 3 * commitsPerBlock

func commitsFile() []byte {
	c := OpenCommits(nil, "one")
	for time := range int64(storedCommits) {
		c.Put(commitAt(time))
	}
	return c.Encode()
}

// countSound reads all of a file, and fails if a commit differs from what was stored.
func countSound(t *testing.T, file []byte, signature string) int {
	c := OpenCommits(bytes.NewReader(file), signature)
	c.ReadBackTo(0)
	for _, got := range c.known {
		if !reflect.DeepEqual(got, commitAt(got.Time)) {
			t.Fatalf("read %+v", got)
		}
	}
	return len(c.known)
}

func TestCommitsThatWereNotReadAreStoredAgain(t *testing.T) {
	c := OpenCommits(bytes.NewReader(commitsFile()), "one")
	c.ReadBackTo(storedCommits - 1)
	if len(c.known) != commitsPerBlock || c.IsChanged() {
		t.Errorf("%d commits were read for the newest one", len(c.known))
	}
	c.Put(commitAt(storedCommits))
	if got := countSound(t, c.Encode(), "one"); got != storedCommits+1 {
		t.Errorf("%d commits are left", got)
	}
}

func TestDamagedCommitsAreMissingButNeverWrong(t *testing.T) {
	file := commitsFile()
	if got := countSound(t, file, "another"); got != 0 {
		t.Errorf("%d commits were read under another signature", got)
	}
	for at := 0; at < len(file); at += 1 + at/4 {
		damaged := bytes.Clone(file)
		damaged[at] ^= 0x80
		if countSound(t, damaged, "one") == storedCommits || countSound(t, file[:at], "one") == storedCommits {
			t.Errorf("damage at %d went unnoticed", at)
		}
	}
}
