// Command adoccheck compares what the browser view shows of a wiki's AsciiDoc with what Asciidoctor does.
//
//	go run ./internal/dev/tools/adoccheck [-v] WIKI [PAGE...]
//
// With no pages, it takes each AsciiDoc page that no other includes. It needs asciidoctor on the PATH.
// With -record, it instead prints what Asciidoctor shows of one file, in the form that the tests keep.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"wikitool/internal/corpus"
	"wikitool/internal/dev/visible"
	"wikitool/internal/page"
	"wikitool/wiki"
)

func main() {
	verbose := flag.Bool("v", false, "print each difference")
	record := flag.Bool("record", false, "print what Asciidoctor shows of a file")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() == 0 {
		log.Fatal("give a wiki's folder")
	}
	if *record {
		texts, err := byAsciidoctor(flag.Arg(0))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Print(texts)
		return
	}
	if err := compare(context.Background(), flag.Arg(0), flag.Args()[1:], *verbose); err != nil {
		log.Fatal(err)
	}
}

func byAsciidoctor(file string) (visible.Texts, error) {
	// Nothing is drawn by a font or a highlighter, as in the browser view.
	out, err := exec.Command("asciidoctor", "--embedded", "--quiet", "-a", "icons!", "-a", "toc!", "-a", "source-highlighter!", "-a", "showtitle", "-o", "-", file).Output()
	if err != nil {
		return nil, fmt.Errorf("asciidoctor %s: %w", file, err)
	}
	return visible.In(string(out))
}

func entryDocuments(ctx context.Context, root string) ([]string, error) {
	_, s, err := corpus.OpenPages(ctx, root, corpus.Options{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	var pages []string
	for i := range s.Len() {
		if page.SyntaxOf(s.Path(i)) == page.AsciiDoc && s.EntryDocument(i) == i {
			pages = append(pages, string(s.Path(i)))
		}
	}
	return pages, nil
}

func compare(ctx context.Context, root string, pages []string, verbose bool) error {
	w, err := wiki.Open(root)
	if err == nil && len(pages) == 0 {
		pages, err = entryDocuments(ctx, root)
	}
	if err != nil {
		return err
	}
	tallies := map[visible.Kind]tally{}
	for _, name := range pages {
		theirs, err := byAsciidoctor(filepath.Join(root, name))
		if err != nil {
			return err
		}
		view, err := w.View(ctx, wiki.ViewRequest{Path: name})
		if err != nil {
			return err
		}
		ours, err := visible.In(view.Page.HTML)
		if err != nil {
			return err
		}
		for _, kind := range visible.Kinds {
			t := tallies[kind]
			differences := t.add(theirs.Of(kind), ours.Of(kind))
			tallies[kind] = t
			if verbose && len(differences) > 0 {
				fmt.Printf("%s, %s:\n%s\n", name, kind, strings.Join(differences, "\n"))
			}
		}
	}
	fmt.Printf("%d documents\n", len(pages))
	for _, kind := range visible.Kinds {
		t := tallies[kind]
		fmt.Printf("%-10s %5d of Asciidoctor's %5d are equal; %d more are only ours\n", kind, t.equal, t.equal+t.onlyTheirs, t.onlyOurs)
	}
	return nil
}

type tally struct{ equal, onlyTheirs, onlyOurs int }

// add compares two lists of texts in order, and returns the lines of their difference.
func (t *tally) add(theirs, ours string) (differences []string) {
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0
	a, b, lines := differ.DiffLinesToRunes(theirs, ours)
	for _, diff := range differ.DiffCharsToLines(differ.DiffMainRunes(a, b, false), lines) {
		for line := range strings.Lines(diff.Text) {
			switch diff.Type {
			case diffmatchpatch.DiffEqual:
				t.equal++
			case diffmatchpatch.DiffDelete:
				t.onlyTheirs++
				differences = append(differences, "  asciidoctor: "+strings.TrimSpace(line))
			case diffmatchpatch.DiffInsert:
				t.onlyOurs++
				differences = append(differences, "  wikitool:    "+strings.TrimSpace(line))
			}
		}
	}
	return differences
}
