package git

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
)

// HashObject returns the binary id that git gives data as an object of that kind.
func HashObject(kind string, data []byte, useSHA256 bool) []byte {
	h := sha1.New()
	if useSHA256 {
		h = sha256.New()
	}
	h.Write([]byte(kind + " " + strconv.Itoa(len(data)) + "\x00"))
	h.Write(data)
	return h.Sum(nil)
}

// EmptyTree returns the id of the tree with no files, which git always knows.
func (r *Repo) EmptyTree() string { return fmt.Sprintf("%x", HashObject("tree", nil, r.SHA256)) }

// OrEmpty returns treeish, or the empty tree in place of "".
func (r *Repo) OrEmpty(treeish string) string {
	if treeish == "" {
		return r.EmptyTree()
	}
	return treeish
}

// IsZero reports whether id is git's way of writing "no object".
func IsZero(id string) bool { return strings.Trim(id, "0") == "" }

// Short abbreviates an object id for people.
func Short(id string) string { return id[:min(len(id), 10)] }
