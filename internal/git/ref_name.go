package git

import "strings"

// Ref is the full name of a ref, such as "refs/heads/main". A branch's short name, "main", is a string.
type Ref string

// HEAD is the ref that says what is checked out.
const HEAD Ref = "HEAD"

// The folders of refs.
const (
	AllRefs  Ref = "refs/"
	Branches Ref = "refs/heads/"
	Tags     Ref = "refs/tags/"
)

// BranchRef returns the ref of a branch.
func BranchRef(branch string) Ref { return Branches + Ref(branch) }

// TrackingRefs returns the folder of refs in which a clone remembers a remote's branches.
func TrackingRefs(remote string) Ref { return Ref("refs/remotes/" + remote + "/") }

// TrackingRef returns the ref in which a clone remembers one branch of a remote.
func TrackingRef(remote, branch string) Ref { return TrackingRefs(remote) + Ref(branch) }

// IsIn reports whether the ref lies in a folder of refs, whose name ends in a slash.
func (r Ref) IsIn(folder Ref) bool { return strings.HasPrefix(string(r), string(folder)) }

// NameIn returns the ref's name within a folder of refs, or its full name if it lies elsewhere.
func (r Ref) NameIn(folder Ref) string { return strings.TrimPrefix(string(r), string(folder)) }

// IsBranch reports whether the ref is a branch.
func (r Ref) IsBranch() bool { return r.IsIn(Branches) }

// Branch returns the short name of a branch. Any other ref keeps its full name.
func (r Ref) Branch() string { return r.NameIn(Branches) }
