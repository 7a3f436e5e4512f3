package fault

// Code says to a script what kind of error it has met. Codes are promised, so none is ever
// renamed or removed. A new one also goes into wiki/errors.go, which says what each
// means, and into docs/scripting.md. A test checks both.
type Code string

// The request is wrong.
const (
	CodeUsage       Code = "usage"
	CodeQuery       Code = "query"
	CodeFilter      Code = "filter"
	CodeNoText      Code = "no-text"
	CodeIgnoredPath Code = "ignored-path"
	CodeNotEmpty    Code = "not-empty"
	CodeIndex       Code = "index"
)

// A name fits nothing, or more than one thing.
const (
	CodeNoSuchPage         Code = "no-such-page"
	CodeNoSuchSection      Code = "no-such-section"
	CodeNoSuchTag          Code = "no-such-tag"
	CodeNoSuchType         Code = "no-such-type"
	CodeNoSuchSymbol       Code = "no-such-symbol"
	CodeNoSuchComponent    Code = "no-such-component"
	CodeNoSuchProject      Code = "no-such-project"
	CodeNoSuchRemote       Code = "no-such-remote"
	CodeNoSuchRevision     Code = "no-such-revision"
	CodeNoSuchRoot         Code = "no-such-root"
	CodeAmbiguousPage      Code = "ambiguous-page"
	CodeAmbiguousSymbol    Code = "ambiguous-symbol"
	CodeAmbiguousComponent Code = "ambiguous-component"
)

// The set-up is wrong.
const (
	CodeConfig                Code = "config"
	CodeAllowList             Code = "allow-list"
	CodeLockFile              Code = "lock-file"
	CodeNotARepository        Code = "not-a-repository"
	CodeBareRepository        Code = "bare-repository"
	CodeUnsupportedRepository Code = "unsupported-repository"
	CodeNeedsCheckout         Code = "needs-checkout"
	CodeCredentials           Code = "credentials"
	CodeHostKey               Code = "host-key"
	CodeBadCommit             Code = "bad-commit"
	CodeTokenFile             Code = "token-file"
	CodeTokenRequired         Code = "token-required"
	CodeNoApprovers           Code = "no-approvers"
	CodeKey                   Code = "key"
	CodeTraceDir              Code = "trace-dir"
)

// It is worth trying again.
const (
	CodeLocked            Code = "locked"
	CodeGitLocked         Code = "git-locked"
	CodeBranchMoved       Code = "branch-moved"
	CodeStale             Code = "stale"
	CodeTimeout           Code = "timeout"
	CodeNotReady          Code = "not-ready"
	CodeInterrupted       Code = "interrupted"
	CodeRemoteUnreachable Code = "remote-unreachable"
)

// The state of the checkout is in the way.
const (
	CodeConflict            Code = "conflict"
	CodeBehind              Code = "behind"
	CodeFetchFirst          Code = "fetch-first"
	CodeDetachedHead        Code = "detached-head"
	CodeCommitted           Code = "committed"
	CodeUnmerged            Code = "unmerged"
	CodeOperationInProgress Code = "operation-in-progress"
	CodeFileInTheWay        Code = "file-in-the-way"
	CodeNestedRepository    Code = "nested-repository"
	CodeNoIdentity          Code = "no-identity"
	CodeCommitFailed        Code = "commit-failed"
	CodeNothingToUndo       Code = "nothing-to-undo"
)

// The state of the remote is in the way.
const (
	CodePushFailed       Code = "push-failed"
	CodeRemoteRewritten  Code = "remote-rewritten"
	CodeRemotesDiffer    Code = "remotes-differ"
	CodeUnrelatedHistory Code = "unrelated-history"
	CodeAmbiguousBranch  Code = "ambiguous-branch"
	CodeBranchMerged     Code = "branch-merged"
	CodeBranchGone       Code = "branch-gone"
	CodeBranchInUse      Code = "branch-in-use"
)

// A file cannot be changed.
const (
	CodeHarmfulEdit Code = "harmful-edit"
	CodeSpansFiles  Code = "spans-files"
	CodeProtected   Code = "protected"
	CodeUncommitted Code = "uncommitted"
	CodeExists      Code = "exists"
	CodeSymlink     Code = "symlink"
	CodeEncoding    Code = "encoding"
	CodeFrontmatter Code = "frontmatter"
	CodeUnreadable  Code = "unreadable"
	CodeWrite       Code = "write"
)

// Skills, memories or code indexes cannot be handled.
const (
	CodeMissing       Code = "missing"
	CodeOutsideTarget Code = "outside-target"
	CodeUnsafeSource  Code = "unsafe-source"
	CodeNoMemories    Code = "no-memories"
	CodeIndexer       Code = "indexer"
)

// Anything else.
const (
	CodeGit        Code = "git"
	CodeGitMissing Code = "git-missing"
	CodeHookInput  Code = "hook-input"
	CodeSigning    Code = "signing"
	CodeListen     Code = "listen"
	CodeState      Code = "state"
	CodeFailed     Code = "failed"
)
