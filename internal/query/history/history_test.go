package history

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/memory"

	"wikitool/internal/config"
	"wikitool/internal/corpus/cache"
	"wikitool/internal/text/relpath"
)

// files are the pages of one commit, all in the top folder.
type files map[string]string

// inMemory is a repository that no git program has touched.
type inMemory struct {
	t       *testing.T
	objects *memory.Storage
	// now is the time of the next commit. Unless a test moves it, all are made in the same second.
	now int64
}

func newRepo(t *testing.T) *inMemory { return &inMemory{t: t, objects: memory.NewStorage(), now: 1e9} }

func (r *inMemory) store(encode func(plumbing.EncodedObject) error) plumbing.Hash {
	o := r.objects.NewEncodedObject()
	if err := encode(o); err != nil {
		r.t.Fatal(err)
	}
	id, err := r.objects.SetEncodedObject(o)
	if err != nil {
		r.t.Fatal(err)
	}
	return id
}

func (r *inMemory) commit(message string, pages files, parents ...plumbing.Hash) plumbing.Hash {
	var tree object.Tree
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		blob := r.store(func(o plumbing.EncodedObject) error {
			o.SetType(plumbing.BlobObject)
			_, err := o.(*plumbing.MemoryObject).Write([]byte(pages[name]))
			return err
		})
		tree.Entries = append(tree.Entries, object.TreeEntry{Name: name, Mode: filemode.Regular, Hash: blob})
	}
	who := object.Signature{Name: "Tester", Email: "tester@example.test", When: time.Unix(r.now, 0)}
	commit := object.Commit{Author: who, Committer: who, Message: message, TreeHash: r.store(tree.Encode), ParentHashes: parents}
	return r.store(commit.Encode)
}

func (r *inMemory) history(head plumbing.Hash, stored []byte) *History {
	return New(r.t.Context(), Source{Objects: r.objects, Head: head, Config: config.Default()}, cache.OpenCommits(bytes.NewReader(stored), "test"))
}

// list returns "subject status" for the first page of each change, and checks that the cache gives the same.
func (r *inMemory) list(head plumbing.Hash, q Query) string {
	r.t.Helper()
	listWith := func(h *History) string {
		var lines []string
		for c, err := range h.List(q) {
			var p PageChange
			if err == nil {
				p, err = h.Describe(c, 0)
			}
			if err != nil {
				r.t.Fatal(err)
			}
			lines = append(lines, fmt.Sprint(c.Subject(), " ", p.Status))
		}
		return strings.Join(lines, ", ")
	}
	cold := r.history(head, nil)
	listed := listWith(cold)
	warm := r.history(head, cold.commits.Encode())
	if again := listWith(warm); again != listed || warm.commits.IsChanged() {
		r.t.Errorf("with the cache: %s, and it was incomplete: %v; without it: %s", again, warm.commits.IsChanged(), listed)
	}
	return listed
}

const (
	sowing = "Sow it in May, about a finger deep, in firm ground.\n"
	pests  = "Net it against the pigeons that come in summer.\n"
)

func TestAPageIsFollowed(t *testing.T) {
	for _, c := range []struct {
		name    string
		commits []files
		want    string
	}{
		{"through a rename with an edit", []files{{"old.md": sowing}, {"a.md": sowing + "Water it.\n"}}, "1 renamed, 0 added"},
		{"not into another text", []files{{"old.md": sowing}, {"a.md": pests}}, "1 added"},
		{"not into its template", []files{{"t.md": sowing}, {"t.md": sowing, "a.md": sowing}}, "1 added"},
		{"through a deletion", []files{{"a.md": sowing}, {}, {"a.md": sowing}}, "2 added, 1 deleted, 0 added"},
		{"not into a page that left its name", []files{{"a.md": sowing}, {"b.md": sowing}, {"a.md": pests, "b.md": sowing}}, "2 added"},
		{"not into a hidden file", []files{{".draft.md": sowing}, {"a.md": sowing}}, "1 added"},
		{"past an odd name", []files{{"a.md": sowing, `x\y:.md`: ""}, {"a.md": pests, "git~1": ""}}, "1 modified, 0 added"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRepo(t)
			var parents []plumbing.Hash
			for i, pages := range c.commits {
				parents = []plumbing.Hash{r.commit(fmt.Sprint(i), pages, parents...)}
			}
			if got := r.list(parents[0], Query{Target: Target{Path: "a.md"}}); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestAMergeIsListedOnlyForItsOwnChange(t *testing.T) {
	base := files{"a.md": sowing + "\n" + pests}
	with := func(name string, words ...string) files {
		return files{name: strings.NewReplacer(words...).Replace(base["a.md"])}
	}
	for _, c := range []struct {
		name                string
		ours, theirs, merge files
		want                string
	}{
		{"two lines", with("a.md", "May", "June"), with("a.md", "Net", "Cover"), with("a.md", "May", "June", "Net", "Cover"), "ours modified, theirs modified"},
		{"two words", with("a.md", "May", "June"), with("a.md", "firm", "rich"), with("a.md", "May", "June", "firm", "rich"), "ours modified, theirs modified"},
		{"our rename", with("b.md"), with("a.md", "May", "June"), with("b.md", "May", "June"), "ours renamed, theirs modified"},
		{"their rename", with("a.md", "May", "June"), with("b.md"), with("b.md", "May", "June"), "ours modified, theirs renamed"},
		{"a choice", with("a.md", "May", "June"), with("a.md", "May", "April"), with("a.md", "May", "June"), "merge modified, ours modified, theirs modified"},
		{"a lost edit", base, with("a.md", "May", "June"), base, "merge modified, theirs modified"},
		{"an edit of its own", base, base, with("a.md", "May", "June"), "merge modified"},
		{"a deletion that is overruled", with("a.md", "May", "June"), files{}, with("a.md", "May", "June"), "merge added, ours modified, theirs deleted"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRepo(t)
			start := r.commit("start", base)
			head := r.commit("merge", c.merge, r.commit("ours", c.ours, start), r.commit("theirs", c.theirs, start))
			name := slices.Collect(maps.Keys(c.merge))[0]
			for _, target := range []Target{{}, {Path: relpath.Wiki(name)}} {
				if got := r.list(head, Query{Target: target, After: start}); got != c.want {
					t.Errorf("for %q: got %s, want %s", target.Path, got, c.want)
				}
			}
		})
	}
}

func TestASectionIsFollowedOnEachBranchByItsNameThere(t *testing.T) {
	r := newRepo(t)
	text := func(heading, more string) files { return files{"a.md": "## " + heading + "\n\n" + sowing + more} }
	start := r.commit("start", text("Sowing", ""))
	ours := r.commit("reword", text("When to sow", ""), start)
	r.now++
	theirs := r.commit("add", text("Sowing", "Water it.\n"), start)
	head := r.commit("merge", text("When to sow", "Water it.\n"), ours, theirs)
	if got := r.list(head, Query{Target: Target{Path: "a.md", Section: "when-to-sow"}}); got != "add modified, reword modified, start added" {
		t.Error(got)
	}
}

func TestMatchSections(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		want                []int
	}{
		{"moved", "# A\n# B\n", "# B\n# A\n", []int{1, 0}},
		{"reworded", "# A\n" + sowing, "# Z\n" + sowing, []int{0}},
		{"replaced", "# A\n" + sowing, "# Z\n" + pests, []int{-1}},
		{"a count in the title", "# Open tasks (3)\n" + sowing, "# Open tasks (2)\n" + pests, []int{0}},
		{"a namesake above", "# Notes\n" + sowing, "# Notes\n" + pests + "# Notes\n" + sowing, []int{-1, 0}},
		{"namesakes under two parents", "# A\n## N\na\n# B\n## N\nb\n", "# B\n## N\nc\n", []int{2, 3}},
	} {
		if got := MatchSections(NewVersion("a.md", []byte(c.before)), NewVersion("a.md", []byte(c.after))); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestAWalkVisitsChildrenFirstAndLeavesOutWhatIsExcluded(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		r := newRepo(t)
		var ids []plumbing.Hash
		// behind has, for each commit, itself and all that it builds on.
		behind := map[plumbing.Hash]map[plumbing.Hash]bool{}
		for i := range 30 {
			r.now += random.Int64N(4) / 3
			var parents []plumbing.Hash
			for _, back := range random.Perm(min(i, 4))[:min(i, 1+random.IntN(2))] {
				parents = append(parents, ids[i-1-back])
			}
			id := r.commit(fmt.Sprint(i), files{}, parents...)
			ids = append(ids, id)
			behind[id] = map[plumbing.Hash]bool{id: true}
			for _, parent := range parents {
				maps.Copy(behind[id], behind[parent])
			}
		}
		head := ids[len(ids)-1]
		excluded := ids[random.IntN(len(ids))]
		w, err := r.history(head, nil).newWalk(head, excluded)
		if err != nil {
			t.Fatal(err)
		}
		waiting := maps.Clone(behind[head])
		maps.DeleteFunc(waiting, func(id plumbing.Hash, _ bool) bool { return behind[excluded][id] })
		for s, err := range w.ownCommits() {
			if err != nil || !waiting[s.ID] {
				t.Fatalf("seed %d: a commit is visited twice, or is excluded: %v", seed, err)
			}
			delete(waiting, s.ID)
			for later := range waiting {
				if behind[later][s.ID] {
					t.Fatalf("seed %d: a commit comes before one that builds on it", seed)
				}
			}
		}
		if len(waiting) > 0 {
			t.Fatalf("seed %d: %d commits are missed", seed, len(waiting))
		}
	}
}
