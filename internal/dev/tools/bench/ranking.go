package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/query/search"
)

type beirRecord struct {
	ID    string `json:"_id"`
	Title string `json:"title"`
	Text  string `json:"text"`
}

// readRecords reads a file of JSON lines.
func readRecords[Record any](file string) ([]Record, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var records []Record
	for dec := json.NewDecoder(f); dec.More(); {
		var r Record
		if err := dec.Decode(&r); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		records = append(records, r)
	}
	return records, nil
}

func snapshotOf(root string) (*corpus.Snapshot, error) {
	loader, err := corpus.Open(context.Background(), root, corpus.Options{NoCache: true})
	if err != nil {
		return nil, err
	}
	cfg, err := config.Load(root)
	if err != nil {
		return nil, err
	}
	return loader.Load(context.Background(), cfg, corpus.Pages)
}

func topTen(s *corpus.Snapshot, query string) ([]search.Hit, error) {
	res, err := search.Run(context.Background(), s, search.Request{Text: query, Wanted: 10})
	if err != nil {
		return nil, err
	}
	return res.Hits[:min(len(res.Hits), 10)], nil
}

// scoreBEIR makes a page of each document, and prints nDCG@10 over the judged queries.
func scoreBEIR(set, dir string) error {
	documents, err := readRecords[beirRecord](filepath.Join(set, "corpus.jsonl"))
	if err != nil {
		return err
	}
	queries, err := readRecords[beirRecord](filepath.Join(set, "queries.jsonl"))
	if err != nil {
		return err
	}
	qrels, err := os.ReadFile(filepath.Join(set, "qrels", "test.tsv"))
	if err != nil {
		return err
	}
	pathOf := func(id string) string { return "d" + url.QueryEscape(id) + ".md" }
	gains := map[string]map[string]float64{}
	for line := range strings.Lines(string(qrels)) {
		if f := strings.Fields(line); len(f) == 3 {
			if gain, err := strconv.ParseFloat(f[2], 64); err == nil && gain > 0 {
				if gains[f[0]] == nil {
					gains[f[0]] = map[string]float64{}
				}
				gains[f[0]][pathOf(f[1])] = gain
			}
		}
	}
	root := filepath.Join(dir, "set")
	err = os.Mkdir(root, 0o777)
	for _, d := range documents {
		if err == nil {
			err = os.WriteFile(filepath.Join(root, pathOf(d.ID)), []byte("# "+d.Title+"\n\n"+d.Text+"\n"), 0o666)
		}
	}
	if err != nil {
		return err
	}
	s, err := snapshotOf(root)
	if err != nil {
		return err
	}
	total := 0.0
	judged := 0
	for _, q := range queries {
		if gains[q.ID] == nil {
			continue
		}
		hits, err := topTen(s, q.Text)
		if err != nil {
			return err
		}
		found := 0.0
		ideal := 0.0
		for rank, h := range hits {
			found += gains[q.ID][string(s.Path(h.Page))] / math.Log2(float64(rank+2))
		}
		best := slices.Sorted(maps.Values(gains[q.ID]))
		for rank := range min(len(best), 10) {
			ideal += best[len(best)-1-rank] / math.Log2(float64(rank+2))
		}
		total = total + found/ideal
		judged++
	}
	fmt.Printf("nDCG@10 %.3f over %d queries and %d pages\n", total/float64(judged), judged, s.Len())
	return nil
}

// scoreTitles searches for each page by its unique title. It also searches by its longest heading below the title.
func scoreTitles(root string) error {
	s, err := snapshotOf(root)
	if err != nil {
		return err
	}
	for _, kind := range []string{"title", "heading"} {
		owners := map[string][]int{}
		for i := range s.Len() {
			query := ""
			if kind == "title" {
				query = s.Page(i).Title
			}
			for _, section := range s.Page(i).Sections {
				if kind == "heading" && section.Level > 1 && len(section.Title) > len(query) {
					query = section.Title
				}
			}
			owners[strings.ToLower(query)] = append(owners[strings.ToLower(query)], i)
		}
		first := 0
		asked := 0
		for query, pages := range owners {
			if len(pages) > 1 || query == "" {
				continue
			}
			hits, err := topTen(s, query)
			if err != nil {
				return err
			}
			asked++
			if len(hits) > 0 && hits[0].Page == pages[0] {
				first++
			}
		}
		fmt.Printf("A unique %s finds its page first: %d of %d, %.1f%%\n", kind, first, asked, 100*float64(first)/float64(max(asked, 1)))
	}
	return nil
}
