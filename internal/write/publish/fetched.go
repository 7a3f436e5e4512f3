package publish

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"wikitool/internal/state"
)

// fetchMark returns the empty file whose time says when wikitool last found the tracking ref up to date.
// git keeps no record of a listing that brings nothing.
func (pc *pinnedCheckout) fetchMark() string {
	return pc.Repo.SharedFile("fetched-" + state.Digest([]byte(pc.Target.TrackingRef()))[:16])
}

// markFetched moves that time. If it fails, a review only says that its news are older than they are.
func (pc *pinnedCheckout) markFetched() {
	mark := pc.fetchMark()
	_ = os.MkdirAll(filepath.Dir(mark), 0o777)
	_ = os.WriteFile(mark, nil, 0o666)
	_ = os.Chtimes(mark, time.Time{}, time.Now())
}

// fetchedAt returns when this clone last heard of the target, or the zero time.
func (pc *pinnedCheckout) fetchedAt() time.Time {
	logs := filepath.Join(pc.Repo.CommonDir, "logs")
	records := []string{pc.fetchMark(), filepath.Join(logs, string(pc.Target.TrackingRef())), filepath.Join(logs, "refs", "remotes", pc.Target.Remote, "HEAD")}
	// git also writes FETCH_HEAD when a fetch fails, or is from another remote.
	fetchHead := filepath.Join(pc.Repo.GitDir, "FETCH_HEAD")
	fetched, _ := os.ReadFile(fetchHead) // there may be none
	for _, url := range pc.Target.URLs {
		url = strings.TrimSuffix(strings.TrimRight(url[strings.LastIndexByte(url, '@')+1:], "/"), ".git")
		for line := range strings.Lines(string(fetched)) {
			if strings.Contains(line, "branch '"+pc.Target.RemoteBranch()+"' of ") && strings.HasSuffix(line, url+"\n") {
				records = append(records, fetchHead)
			}
		}
	}
	var latest time.Time
	for _, name := range records {
		if info, err := os.Stat(name); err == nil && info.ModTime().After(latest) {
			latest = info.ModTime()
		}
	}
	return latest
}
