package wiki_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"wikitool/wiki"
)

func Example() {
	root, err := os.MkdirTemp("", "wiki")
	if err == nil {
		err = os.CopyFS(root, fstest.MapFS{"Gull.md": {Data: []byte("# Gull\n\n## Rig\n\nA gaff cutter.\n")}})
	}
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(root) }()

	w, err := wiki.Open(root)
	if err != nil {
		log.Fatal(err)
	}
	found, err := w.Search(context.Background(), wiki.SearchRequest{Query: "cutters"})
	if err != nil {
		log.Fatal(err)
	}
	best := found.Results[0]
	section, err := w.Read(context.Background(), wiki.ReadRequest{Page: best.Path + "#" + best.Anchor})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(section.Text)
	// Output:
	// ## Rig
	//
	// A gaff cutter.
}
