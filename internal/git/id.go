package git

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
)

// ID is the full name of an object, in hex, as git prints it. "" means no object: a
// ref that does not exist, or a file that is absent. In place of a tree, it is the empty tree.
//
// What a user types, such as "main~2", is a revision and stays a string until [Repo.Resolve] has seen it.
type ID string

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
func (r *Repo) EmptyTree() ID { return IDFromHash(HashObject(TreeObject, nil, r.SHA256)) }

// OrEmpty returns treeish, or the empty tree in place of "".
func (r *Repo) OrEmpty(treeish ID) ID {
	if treeish == "" {
		return r.EmptyTree()
	}
	return treeish
}

// ParseID reads an id that git has printed. Its way of writing "no object", a row of zeros, becomes "".
func ParseID(text string) ID {
	if strings.Trim(text, "0") == "" {
		return ""
	}
	return ID(text)
}

// IDFromHash returns the id for its binary form, which trees and the cache hold.
func IDFromHash[Binary string | []byte](hash Binary) ID { return ID(hex.EncodeToString([]byte(hash))) }

// Short abbreviates an object id for people. It also takes the plain strings of the public packages.
func Short[S ~string](id S) string { return string(id[:min(len(id), 10)]) }

// IsID reports whether text is a full object id, as git prints it.
func IsID(text string) bool {
	const sha1Digits, sha256Digits = 40, 64
	return (len(text) == sha1Digits || len(text) == sha256Digits) && strings.Trim(text, "0123456789abcdef") == ""
}

// BlobID returns the id that a file with this content has, if no filter changes it.
func (r *Repo) BlobID(data []byte) ID {
	return IDFromHash(HashObject(BlobObject, data, r.SHA256))
}

// parseIDs reads ids that git has printed one a line.
func parseIDs(out string) []ID {
	var ids []ID
	for word := range strings.FieldsSeq(out) {
		ids = append(ids, ID(word))
	}
	return ids
}
