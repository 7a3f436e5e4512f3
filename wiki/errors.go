package wiki

import "wikitool/internal/fault"

// Error is the type of the errors that a caller can act on. Find one with [errors.As].
// It has these fields:
//
//   - Code, a string, is one of the ErrCode constants. It is the same in every release.
//   - Message, a string, names the cause, for people. The method Error returns it.
//   - Hint, a string, names the next step.
//   - Usage, a bool, is true if the request or the configuration was wrong, and false
//     if a valid request could not be carried out. The command exits with 2 and 3 for these.
//
// Its method Unwrap returns the underlying error, if there is one.
//
// The constants cover every code that the command prints under --json, so they
// include those of commands that write, which this package never returns.
type Error = fault.Error

// The request is wrong.
const (
	ErrCodeUsage       = "usage"        // a flag, an argument or a field of the request is wrong
	ErrCodeQuery       = "query"        // the query or its pattern cannot be used
	ErrCodeFilter      = "filter"       // a filter cannot be parsed
	ErrCodeNoText      = "no-text"      // an edit was given no text
	ErrCodeIgnoredPath = "ignored-path" // git ignores a path that was named
	ErrCodeNotEmpty    = "not-empty"    // the folder for the example has files in it
	ErrCodeIndex       = "index"        // the file is no SCIP index of this repository
)

// A name fits nothing, or more than one thing.
const (
	ErrCodeNoSuchPage         = "no-such-page"        // there is no such page, file or folder
	ErrCodeNoSuchSection      = "no-such-section"     // the page has no such section
	ErrCodeNoSuchTag          = "no-such-tag"         // no page has that tag
	ErrCodeNoSuchType         = "no-such-type"        // there is no such type of page
	ErrCodeNoSuchSymbol       = "no-such-symbol"      // the code has no such symbol
	ErrCodeNoSuchComponent    = "no-such-component"   // no collection has such a skill or other component
	ErrCodeNoSuchProject      = "no-such-project"     // the name fits no one project that has memories
	ErrCodeNoSuchRemote       = "no-such-remote"      // there is no such remote
	ErrCodeNoSuchRevision     = "no-such-revision"    // git has no such commit
	ErrCodeNoSuchRoot         = "no-such-root"        // the wiki's folder does not exist
	ErrCodeAmbiguousPage      = "ambiguous-page"      // the name fits several pages
	ErrCodeAmbiguousSymbol    = "ambiguous-symbol"    // the name fits several symbols
	ErrCodeAmbiguousComponent = "ambiguous-component" // the name fits several components
)

// The set-up is wrong.
const (
	ErrCodeConfig                = "config"                 // a configuration file is invalid
	ErrCodeAllowList             = "allow-list"             // the allow-list is invalid
	ErrCodeLockFile              = "lock-file"              // the file of accepted citations cannot be read
	ErrCodeNotARepository        = "not-a-repository"       // the wiki is not in git, and must be for this
	ErrCodeBareRepository        = "bare-repository"        // the repository has no work tree
	ErrCodeUnsupportedRepository = "unsupported-repository" // go-git cannot read this kind of repository
	ErrCodeNeedsCheckout         = "needs-checkout"         // a wiki from OpenRemote cannot answer this
	ErrCodeCredentials           = "credentials"            // the remote has refused the token or the key, or that cannot be used
	ErrCodeHostKey               = "host-key"               // the remote's key or certificate is not one that is trusted
	ErrCodeBadCommit             = "bad-commit"             // the commit lacks the wiki's folder, or has an invalid configuration
	ErrCodeTokenFile             = "token-file"             // a file with a token cannot be used
	ErrCodeTokenRequired         = "token-required"         // the server may not listen there without a token
	ErrCodeNoApprovers           = "no-approvers"           // the remote's default branch lists no approvers
	ErrCodeKey                   = "key"                    // there is no approver's key to sign with
	ErrCodeTraceDir              = "trace-dir"              // the trace folder is inside the checkout
)

// It is worth trying again.
const (
	ErrCodeLocked            = "locked"             // another command or program is at work on the files
	ErrCodeGitLocked         = "git-locked"         // git has left a lock file
	ErrCodeBranchMoved       = "branch-moved"       // the branch moved, or was switched, during the command
	ErrCodeStale             = "stale"              // the text has changed since it was read
	ErrCodeTimeout           = "timeout"            // a call took longer than its limit
	ErrCodeNotReady          = "not-ready"          // a wiki from OpenRemote has not read a commit yet
	ErrCodeInterrupted       = "interrupted"        // the command was cancelled
	ErrCodeRemoteUnreachable = "remote-unreachable" // the remote did not answer
)

// The state of the checkout is in the way.
const (
	ErrCodeConflict            = "conflict"              // two changes cannot both be kept
	ErrCodeBehind              = "behind"                // the branch lacks the commit that is to be undone
	ErrCodeFetchFirst          = "fetch-first"           // a push would replace a commit that this clone lacks
	ErrCodeDetachedHead        = "detached-head"         // no branch is checked out
	ErrCodeUnmerged            = "unmerged"              // git has an unresolved conflict
	ErrCodeCommitted           = "committed"             // a commit would send a file that is to be left out
	ErrCodeOperationInProgress = "operation-in-progress" // a merge, a rebase or the like is half done
	ErrCodeFileInTheWay        = "file-in-the-way"       // an incoming file would overwrite an untracked one
	ErrCodeNestedRepository    = "nested-repository"     // a folder is a repository of its own
	ErrCodeNoIdentity          = "no-identity"           // git does not know who the user is
	ErrCodeCommitFailed        = "commit-failed"         // git, or a commit hook, refused to commit
	ErrCodeNothingToUndo       = "nothing-to-undo"       // there is no publish to reverse
)

// The state of the remote is in the way.
const (
	ErrCodePushFailed       = "push-failed"       // the remote did not take the push
	ErrCodeRemoteRewritten  = "remote-rewritten"  // the branch has commits that the remote has dropped
	ErrCodeRemotesDiffer    = "remotes-differ"    // the push URLs of one remote disagree
	ErrCodeUnrelatedHistory = "unrelated-history" // the two branches have no commit in common
	ErrCodeAmbiguousBranch  = "ambiguous-branch"  // the branch follows one of another name
	ErrCodeBranchMerged     = "branch-merged"     // the branch's pull request has been merged
	ErrCodeBranchGone       = "branch-gone"       // the remote has deleted the branch, and no merge of it is found
	ErrCodeBranchInUse      = "branch-in-use"     // the local branch to publish to has other work, or another work tree
)

// A file cannot be changed.
const (
	ErrCodeHarmfulEdit = "harmful-edit" // the edit would change more than was asked
	ErrCodeSpansFiles  = "spans-files"  // the section lies in several files
	ErrCodeProtected   = "protected"    // the file is immutable or append-only
	ErrCodeUncommitted = "uncommitted"  // a restore would overwrite text that is not committed
	ErrCodeExists      = "exists"       // the new name is taken
	ErrCodeSymlink     = "symlink"      // the file is a symlink, or one leads to it
	ErrCodeEncoding    = "encoding"     // the text could not be saved in the file's encoding
	ErrCodeFrontmatter = "frontmatter"  // the frontmatter cannot be parsed
	ErrCodeUnreadable  = "unreadable"   // the page cannot be read in full
	ErrCodeWrite       = "write"        // the system refused the write
)

// Skills, memories or code indexes cannot be handled.
const (
	ErrCodeMissing       = "missing"        // a component requires one that no collection has
	ErrCodeOutsideTarget = "outside-target" // a path leads out of the project's folder
	ErrCodeUnsafeSource  = "unsafe-source"  // a component's file is a symlink, or too large
	ErrCodeNoMemories    = "no-memories"    // the folder of memories cannot be read
	ErrCodeIndexer       = "indexer"        // no indexer could be run
)

// Anything else.
const (
	ErrCodeGit        = "git"         // git failed
	ErrCodeGitMissing = "git-missing" // git is not on PATH
	ErrCodeHookInput  = "hook-input"  // a hook was not called as git calls it
	ErrCodeSigning    = "signing"     // ssh-keygen gave no signature that would count
	ErrCodeListen     = "listen"      // the server cannot listen on the address
	ErrCodeState      = "state"       // a stored record is corrupt, or from a newer release
	ErrCodeFailed     = "failed"      // no other code fits
)
