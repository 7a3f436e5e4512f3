package signing

import (
	"time"

	"wikitool/internal/git"
	"wikitool/internal/state"
	"wikitool/internal/text/plain"
)

// Record is what a clone remembers about approvals. None of it decides whether one counts.
type Record struct {
	state.Header
	// Salt goes into the tokens of other people's branches, so that their authors cannot work those out.
	Salt string `json:"salt,omitempty"`
	// KeyFile is the one that last signed here.
	KeyFile string `json:"key_file,omitempty"`
	// Servers is keyed by a push URL, a space and the wiki's folder.
	Servers map[string]Server `json:"servers,omitempty"`
}

// Server is what a remote said at the last push from here.
type Server struct {
	Time     time.Time `json:"time"`
	Enforces bool      `json:"enforces"`
}

func recordFile(repo *git.Repo) string { return repo.SharedFile("approvals.json") }

// ReadRecord returns an empty one if there is none.
func ReadRecord(repo *git.Repo) (*Record, error) {
	record, err := state.Read[Record](recordFile(repo))
	if record == nil {
		record = &Record{Header: state.Current()}
	}
	if record.Servers == nil {
		record.Servers = map[string]Server{}
	}
	return record, err
}

// UpdateRecord changes the record, and saves it.
func UpdateRecord(repo *git.Repo, update func(*Record)) error {
	record, err := ReadRecord(repo)
	if err != nil {
		return err
	}
	update(record)
	return state.WritePrivate(recordFile(repo), record)
}

// ServerKey returns the key in Servers for the wiki at repo's root.
func ServerKey(repo *git.Repo, url string) string {
	return plain.Redact(url) + " " + string(repo.RepoPath("."))
}
