package edit

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"wikitool/internal/corpus"
	"wikitool/internal/dev/sandbox"
	"wikitool/internal/page"
	"wikitool/internal/query/links"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/relpath"
)

// In the wiki that this test makes, every word of the text is unique. A link's label is a word of the section that it
// leads to, and a footnote repeats the word before its mark. So the test knows what is right without the code's help.

const (
	seededPages = 12
	seededParts = 3
)

func seededPath(p int) relpath.Wiki {
	return relpath.Wiki(fmt.Sprintf("%spage %d.md", []string{"", "a/", "a/b/"}[p%3], p))
}

func seededWiki(random *rand.Rand) sandbox.Files {
	// Headings and footnotes have the same names in every page, so that each merge makes some collide.
	titles := [seededParts]string{"Notes", "More notes", "Risks"}
	serial := 0
	link := func(from int) string {
		serial++
		to := random.IntN(seededPages)
		part := random.IntN(seededParts)
		label := fmt.Sprintf("to-word%dx%d_%d", to, part, serial)
		url := links.PathAsURL(links.Relative(seededPath(from), seededPath(to))) + "#" + page.Slug(titles[part])
		return []string{
			fmt.Sprintf("[[page %d#%s|%s]]", to, titles[part], label),
			fmt.Sprintf("[[page %d#^id%dx%d|%s]]", to, to, part, label),
			fmt.Sprintf("[%s](%s)", label, url),
			fmt.Sprintf("[[page %d]]", to),
		}[random.IntN(4)]
	}
	files := sandbox.Files{}
	for p := range seededPages {
		text := fmt.Sprintf("---\ntags: [word%dtag]\nstate: word%dstate # word%dcomment\n---\n", p, p, p)
		text += []string{"# Page %d\n", "Page %d\n===\n", "word%dopening\n"}[random.IntN(3)]
		text = fmt.Sprintf(text, p)
		notes := ""
		for part, title := range titles {
			text += fmt.Sprintf("\n%s %s\n\n%s word%dx%d[^%d] %s ^id%dx%d\n", strings.Repeat("#", 2+random.IntN(2)), title, link(p), p, part, part, link(p), p, part)
			notes += fmt.Sprintf("\n[^%d]: on-word%dx%d\n", part, p, part)
		}
		text += notes
		if p%4 == 0 {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		files[string(seededPath(p))] = text
	}
	return files
}

func TestMergesAndSplitsLoseNothing(t *testing.T) {
	const stepsPerWiki = 10
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 0))
		files := seededWiki(random)
		d := sandbox.New(t, files)
		options := Options{Root: d.Path}
		isToWholePage := map[string]bool{}
		for step := 0; step < stepsPerWiki; {
			_, s, err := corpus.OpenPages(t.Context(), d.Path, corpus.Options{})
			d.Must(err)
			p := s.Page(random.IntN(s.Len()))
			other := s.Path(random.IntN(s.Len()))
			section := p.Sections[random.IntN(len(p.Sections))]
			switch isMerge := step%2 == 0; {
			case isMerge && other != p.Path:
				_, err = Merge(t.Context(), options, string(p.Path), string(other))
			case !isMerge && section.Level > 1:
				_, err = Move(t.Context(), options, string(p.Path)+"#"+section.Anchor, string(other.Dir().Join(fmt.Sprintf("part %d.md", step))))
			default:
				continue
			}
			if err != nil {
				t.Fatalf("seed %d, step %d: %v", seed, step, err)
			}
			if problem := findLoss(t, d, files, isToWholePage); problem != "" {
				t.Fatalf("seed %d, step %d, on %s: %s", seed, step, p.Path, problem)
			}
			step++
		}
	}
}

var (
	seededWord     = regexp.MustCompile(`(?:to-|on-)?word\d+\w+`)
	seededFootnote = regexp.MustCompile(`(word\d+x\d)\[(\^[^\]]+)\]`)
	wikilinkLabel  = regexp.MustCompile(`\A\|(to-(word\d+x\d)_\d+)`)
	markdownLabel  = regexp.MustCompile(`(to-(word\d+x\d)_\d+)\]\(\z`)
)

// findLoss describes a word that is gone, a footnote that has another text, or a link that leads elsewhere.
// It notes the links whose section has become a page. From then on they are to that page, whatever becomes of the word.
func findLoss(t *testing.T, d sandbox.Dir, original sandbox.Files, isToWholePage map[string]bool) string {
	_, s, err := corpus.OpenPages(t.Context(), d.Path, corpus.Options{})
	d.Must(err)
	report, err := lint.Run(t.Context(), s, lint.Options{})
	d.Must(err)
	for _, f := range report.Findings {
		if f.Rule != "orphan" {
			return fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.Message)
		}
	}
	counts := map[string]int{}
	for i, p := range report.Graph.Pages() {
		text := d.Read(string(p.Path))
		for _, word := range seededWord.FindAllString(text, -1) {
			counts[word]++
		}
		for _, m := range seededFootnote.FindAllStringSubmatch(text, -1) {
			if definition := "[" + m[2] + "]: "; strings.Count(text, definition) != 1 || !strings.Contains(text, definition+"on-"+m[1]) {
				return "the footnote of " + m[1] + " is wrong in\n" + text
			}
		}
		for k, ref := range p.Refs {
			label := append(wikilinkLabel.FindStringSubmatch(text[ref.End:]), markdownLabel.FindStringSubmatch(text[:ref.Start])...)
			if label == nil || isToWholePage[label[1]] {
				continue
			}
			if !strings.Contains(textAt(d, report.Graph, p.Path, ref, report.Graph.Edges(i)[k].Page), " "+label[2]+"[") {
				return fmt.Sprintf("%s in %s no longer leads to %s", ref, p.Path, label[2])
			}
			isToWholePage[label[1]] = ref.Fragment == ""
		}
	}
	for _, text := range original {
		for _, word := range seededWord.FindAllString(text, -1) {
			if counts[word] == 0 {
				return word + " is lost"
			}
			counts[word]--
		}
	}
	return ""
}

// textAt returns the section or the page to which a link leads.
func textAt(d sandbox.Dir, g *links.Graph, from relpath.Wiki, ref page.Ref, number int) string {
	target := page.Standalone(g.Page(number), d.Read(string(g.Page(number).Path)))
	if i := g.FindAnchor(from, ref, number).Section; ref.Fragment != "" && i != page.NoSection {
		return target.Text[target.Sections[i].Start:target.OwnEnd(i)]
	}
	return target.Text
}
