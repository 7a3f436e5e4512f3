package git

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
)

// HashObject returns the binary id that git gives data as an object of that kind.
func HashObject(kind ObjectType, data []byte, useSHA256 bool) []byte {
	h := sha1.New()
	if useSHA256 {
		h = sha256.New()
	}
	h.Write([]byte(string(kind) + " " + strconv.Itoa(len(data)) + "\x00"))
	h.Write(data)
	return h.Sum(nil)
}

// EmptyTree returns the id of the tree with no files, which git always knows.
func (r *Repo) EmptyTree() string { return hex.EncodeToString(HashObject(TreeObject, nil, r.SHA256)) }

// OrEmpty returns treeish, or the empty tree in place of "".
func (r *Repo) OrEmpty(treeish string) string {
	if treeish == "" {
		return r.EmptyTree()
	}
	return treeish
}

// ParseID reads an id that git has printed. Its way of writing "no object", a row of zeros, becomes "".
func ParseID(text string) string {
	if strings.Trim(text, "0") == "" {
		return ""
	}
	return text
}

// Short abbreviates an object id for people.
func Short(id string) string { return id[:min(len(id), 10)] }

// IsID reports whether text is a full object id, as git prints it.
func IsID(text string) bool {
	const sha1Digits, sha256Digits = 40, 64
	return (len(text) == sha1Digits || len(text) == sha256Digits) && strings.Trim(text, "0123456789abcdef") == ""
}

// BlobID returns the id that a file with this content has, if no filter changes it.
func (r *Repo) BlobID(data []byte) string {
	return hex.EncodeToString(HashObject(BlobObject, data, r.SHA256))
}

// parseIDs reads ids that git has printed one a line.
func parseIDs(out string) []string {
	var ids []string
	for word := range strings.FieldsSeq(out) {
		ids = append(ids, word)
	}
	return ids
}
