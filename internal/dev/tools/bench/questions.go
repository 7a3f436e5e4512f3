package main

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"wikitool/internal/text/plain"
	"wikitool/wiki"
)

// The questions that are scored by default are about this project's manual as it was first released, which never changes.
const (
	manualCommit    = "34720ad02cc8747ff42492d3ef615f6db0e87106"
	manualQuestions = "internal/dev/tools/bench/testdata/questions-manual.jsonl"
)

// question is one line of a question set.
type question struct {
	Question string   `json:"question"`
	Keywords string   `json:"keywords"`
	Wordings []string `json:"wordings"`
	Path     string   `json:"path"`
	// Answer is text from the page. A set that is not to quote its wiki gives the text's place in bytes instead.
	Answer string `json:"answer"`
	Offset int    `json:"offset"`
	Length int    `json:"length"`
}

// readQuestions fails if the wiki lacks an answer, since a score on the wrong wiki would mean nothing.
func readQuestions(file, root string) ([]question, error) {
	questions, err := readRecords[question](file)
	if err != nil {
		return nil, err
	}
	for i := range questions {
		q := &questions[i]
		text, err := os.ReadFile(filepath.Join(root, q.Path))
		if q.Answer == "" && q.Offset >= 0 && q.Length > 0 && q.Offset+q.Length <= len(text) {
			q.Answer = string(text[q.Offset : q.Offset+q.Length])
		}
		if err != nil || q.Answer == "" || !bytes.Contains(text, []byte(q.Answer)) {
			return nil, fmt.Errorf("%s: the answer to question %d is not in %s", file, i+1, filepath.Join(root, q.Path))
		}
	}
	if len(questions) == 0 {
		return nil, fmt.Errorf("%s has no questions", file)
	}
	return questions, nil
}

// outcome is what one way of asking gave, for one question or summed over many.
type outcome struct{ oneCall, twoCalls, largestReply int }

// ask searches as the MCP server does. If the reply lacks the answer, it reads the first hit: whole if it fits, and else its section.
func ask(ctx context.Context, w *wiki.Wiki, req wiki.SearchRequest, answer string) (outcome, error) {
	const fitsWhole = 7800
	req.MaxBytes = wiki.ReplySize
	res, err := w.Search(ctx, req)
	if err != nil {
		return outcome{}, err
	}
	reply, err := plain.JSON(res)
	o := outcome{largestReply: len(reply)}
	if err != nil || len(res.Results) == 0 {
		return o, err
	}
	inPassage := func(p wiki.Passage) bool { return strings.Contains(p.Text, answer) }
	inHit := func(h wiki.Hit) bool {
		return strings.Contains(h.Snippet, answer) || slices.ContainsFunc(h.Passages, inPassage)
	}
	if slices.ContainsFunc(res.Results, inHit) {
		o.oneCall = 1
		o.twoCalls = 1
		return o, nil
	}
	first := res.Results[0]
	address := first.Path
	if first.Bytes > fitsWhole && first.Anchor != "" {
		address += "#" + first.Anchor
	}
	page, err := w.Read(ctx, wiki.ReadRequest{Page: address})
	if err == nil && strings.Contains(page.String(), answer) {
		o.twoCalls = 1
	}
	return o, err
}

// scoreQuestions prints how often an agent has its answer after one call, and after two.
func scoreQuestions(out io.Writer, file, root string) error {
	questions, err := readQuestions(file, root)
	if err != nil {
		return err
	}
	w, err := wiki.Open(root, wiki.ReadOnly())
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "| %s in %s | One call | Two calls | Largest reply |\n|---|---|---|---|\n", plain.Count(len(questions), "question"), filepath.Base(file))
	for _, way := range []struct {
		name    string
		request func(q question) wiki.SearchRequest
	}{
		{name: "As asked", request: func(q question) wiki.SearchRequest { return wiki.SearchRequest{Query: q.Question} }},
		{name: "Keywords", request: func(q question) wiki.SearchRequest { return wiki.SearchRequest{Query: q.Keywords} }},
		{name: "With other wordings", request: func(q question) wiki.SearchRequest { return wiki.SearchRequest{Query: q.Keywords, Also: q.Wordings} }},
	} {
		var sum outcome
		for _, q := range questions {
			o, err := ask(context.Background(), w, way.request(q), q.Answer)
			if err != nil {
				return fmt.Errorf("%q: %w", q.Question, err)
			}
			sum.oneCall += o.oneCall
			sum.twoCalls += o.twoCalls
			sum.largestReply = max(sum.largestReply, o.largestReply)
		}
		percent := func(n int) float64 { return 100 * float64(n) / float64(len(questions)) }
		fmt.Fprintf(out, "| %s | %.1f%% | %.1f%% | %d |\n", way.name, percent(sum.oneCall), percent(sum.twoCalls), sum.largestReply)
	}
	return nil
}

// scoreManual scores the project's own questions, on a copy of the manual in dir.
func scoreManual(out io.Writer, dir string) error {
	archive, err := exec.Command("git", "archive", "--format=tar", manualCommit, "*.md").Output()
	if err != nil {
		return fmt.Errorf("the questions need commit %s of this project, so a full clone: %w", manualCommit, err)
	}
	root := filepath.Join(dir, "manual")
	files := tar.NewReader(bytes.NewReader(archive))
	for {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return scoreQuestions(out, manualQuestions, root)
		} else if err != nil {
			return err
		}
		if header.Typeflag != tar.TypeReg || strings.HasPrefix(header.Name, "internal/") {
			continue
		}
		text, err := io.ReadAll(files)
		file := filepath.Join(root, header.Name)
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, text, 0o666)); err != nil {
			return err
		}
	}
}
