package mcpserve

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"wikitool/internal/atomicfile"
	"wikitool/internal/fault"
	"wikitool/internal/git"
)

// trace logs calls, one JSON object a line, without their arguments or text. A nil trace logs nothing.
type trace struct{ file *os.File }

func openTrace(dir, root string) (*trace, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	for _, folder := range foldersOf(root) {
		if atomicfile.Inside(dir, folder) {
			return nil, fault.Usage(fault.CodeTraceDir, "the trace folder %s is inside the checkout, where the server never writes", dir).
				Then("Choose a folder outside %s.", folder)
		}
	}
	var file *os.File
	err = os.MkdirAll(dir, 0o777)
	if err == nil {
		file, err = os.CreateTemp(dir, "mcp-"+time.Now().UTC().Format("20060102-150405")+"-*.jsonl")
	}
	if err != nil {
		return nil, fault.Failed(fault.CodeWrite, "cannot write the trace: %w", err).Then("Choose a folder that the server may write to.")
	}
	return &trace{file: file}, nil
}

// foldersOf returns those of a wiki and of its repository. A remote's root is a URL, and has none.
func foldersOf(root string) []string {
	if !filepath.IsAbs(root) {
		return nil
	}
	repo, err := git.Open(context.Background(), root)
	if err != nil {
		return []string{root}
	}
	return []string{root, repo.Top, repo.CommonDir}
}

func (t *trace) record(tool string, start time.Time, size int, failed bool) {
	if t != nil {
		// A full disk must not fail the call.
		_, _ = fmt.Fprintf(t.file, `{"time":%q,"tool":%q,"ms":%.1f,"bytes":%d,"error":%t}`+"\n",
			start.UTC().Format(time.RFC3339Nano), tool, time.Since(start).Seconds()*1000, size, failed)
	}
}

func (t *trace) close() error {
	if t == nil {
		return nil
	}
	return t.file.Close()
}
