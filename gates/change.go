// Package gates decides whether a change may leave the machine.
//
// [Evaluate] takes a measured [Change] and a [Policy], runs every gate on them, and returns a
// [Verdict]. A gate that objects "trips". Most trips are cleared by the verdict's token, which is a
// hash of the change that a person confirms after seeing it. Under [Policy.Signatures], it takes an
// approver's signature instead.
//
// The package does no I/O and keeps no state, so the same input gives the same token in the publish
// command, in a hook and in any other program.
package gates

// Change is everything that a push would give the remote.
type Change struct {
	// URLs are the places that the push would reach. A server has none.
	URLs []string
	Refs []Ref
	// Files is the local change against its merge base. A protected file that
	// only the result harms is given against the ref's old tip instead.
	Files []File
	// Pages is the number of pages before the change.
	Pages int
	// History holds the ids of the blobs that only the outgoing commits have.
	History []string
	// OtherWikis are the folders, from the top of the repository, of wikis that
	// the change touches and whose own policy is not the one applied.
	OtherWikis []string
	// Recent holds the files published in the last hour, since the last approval.
	Recent []string
	// Errors are the lint errors that the change brings.
	Errors  []Finding
	Secrets []Secret
	// Proposed is true if the change goes only to branches other than the default one.
	// That matters under Policy.PullRequests.
	Proposed bool
	// Signed is true if the signature of an approver covers all of the change. That matters under Policy.Signatures.
	Signed bool
	// UnsignedWikis are those of OtherWikis that have approvers of their own, none of whom has signed the change.
	UnsignedWikis []string
	// ReplacesDefault is true if another branch would be the default one afterwards, and its policy would apply.
	// That matters under Policy.Signatures.
	ReplacesDefault bool
}

// Ref is a branch or a tag that the push updates.
type Ref struct {
	// Name is the full name on the remote, such as "refs/heads/main".
	Name string
	// Default is true for the remote's default branch.
	Default bool
	Deleted bool
	// Discarded holds the remote's commits that the ref would lose.
	Discarded []string
}

// Status says what happens to a file.
type Status string

// The statuses.
const (
	Added    Status = "added"
	Modified Status = "modified"
	Deleted  Status = "deleted"
	Renamed  Status = "renamed"
	// Transient is a file whose new content is only in the outgoing history.
	Transient Status = "transient"
)

// File is the change to one file.
type File struct {
	// Path is from the wiki's root. It starts with "../" elsewhere in the repository.
	Path string
	// OldPath is set for a renamed file.
	OldPath string
	Status  Status
	// Old and New are empty where the file does not exist.
	Old, New Version
	// Added and Removed count lines. Added includes those that only the outgoing history has.
	Added, Removed int
	// LosesLines is true unless every old line is still there, in order.
	LosesLines bool
	// Source is true for source material.
	Source bool
	// LostWords counts the words that the change removes from the file, and puts nowhere else.
	LostWords int
	// Bytes is how much of the file changes. Like Added, it includes what only the outgoing history has.
	Bytes int
	// Binary is true for a file whose content is not text, such as an image.
	Binary bool
}

// Version is a file on one side of a change.
type Version struct {
	// Mode and Blob are as git writes them.
	Mode, Blob string
	Lines      int
	Page       bool
	// Words is needed only where the file loses some.
	Words int
}

// Finding is a lint error.
type Finding struct {
	Rule, Path string
	Line       int
	Message    string
}

// Secret is a credential that the change adds.
type Secret struct {
	Kind string
	// Path is empty unless the credential is in a file, or in a file's name.
	Path string
	// Line is 0 for a name.
	Line int
	// Commit is empty if it has not been committed yet.
	Commit string
	// Masked is enough of the value to find it, and no more.
	Masked      string
	Fingerprint string
	// Name says which name holds the credential. It is empty for one in a file or a message.
	Name Name
	// OnlyInCommit is true if the file no longer has the credential. Line then counts in the file as Commit has it.
	OnlyInCommit bool
}

// Name is a kind of name that a push sends.
type Name string

// The kinds of name.
const (
	FileName Name = "file"
	// RefName is that of a branch or a tag.
	RefName Name = "ref"
	// AuthorName is the name and the address of an author, a committer or a tagger.
	AuthorName Name = "author"
)

// Policy is the rules that a change is held to.
type Policy struct {
	// AllowList is nil if none was ever armed, and then every URL passes.
	AllowList *AllowList
	// Limits that are zero take their default.
	Limits Limits
	// Uncounted, Immutable and AppendOnly are globs from the wiki's root.
	Uncounted, Immutable, AppendOnly []string
	// AlwaysConfirm are globs too. Every change to such a file needs a token.
	AlwaysConfirm []string
	// AllowedSecrets holds the fingerprints of false alarms.
	AllowedSecrets []string
	// PullRequests leaves a proposed change to the person who reviews its pull request, so only the gates
	// that no token clears hold it. Whoever sets this must measure a change to the default branch on its
	// whole difference from that branch's tip, or the proposed one could get there unseen.
	PullRequests bool
	// Signatures lets an approver's signature, and no token, clear the gates that a token otherwise would.
	// The caller checks the signature, and sets Change.Signed.
	Signatures bool
	// Invalid says why the remote's policy could not be used, if it could not.
	Invalid string
}

// AllowList names the URLs that may be pushed to.
type AllowList struct {
	URLs []string
	// Invalid says why the list could not be read. Then no URL passes.
	Invalid string
}

// Limits are the figures at which a change needs a token.
type Limits struct {
	Files, Lines, DeletedPages, FilesPerHour int
	LostWords                                int
	// TextBytes covers the files whose lines count. Bytes covers images and new sources too.
	TextBytes, Bytes int
}

// DefaultLimits returns the limits of a wiki that sets none.
func DefaultLimits() Limits {
	return Limits{Files: 10, Lines: 1000, DeletedPages: 3, FilesPerHour: 20, LostWords: 1000, TextBytes: 1_000_000, Bytes: 10_000_000}
}
