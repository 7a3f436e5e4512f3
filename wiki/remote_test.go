package wiki_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"wikitool/internal/dev/sandbox"
	"wikitool/wiki"
)

func openRemote(t *testing.T, d sandbox.Dir) *wiki.Wiki {
	t.Helper()
	w, err := wiki.OpenRemote(wiki.Remote{URL: d.Path})
	d.Must(err)
	d.Must(w.Fetch(t.Context()))
	return w
}

// A followed wiki counts words by their numbers, and builds each commit on the last. A checkout counts them in the text.
func TestAFollowedWikiRanksAsACheckoutDoes(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(7, 8))
	words := strings.Fields("rope Ropes the of The tide tideTable tide-table TABLE Café cafe C++ 3.8.12 港口 检查港口 it's [rope](tide.md) ](the)")
	some := func(most int) string {
		picked := make([]string, 1+random.IntN(most))
		for i := range picked {
			picked[i] = words[random.IntN(len(words))]
		}
		return strings.Join(picked, " ")
	}
	d := sandbox.Repo(t, files{"keep.md": "keep"})
	followed := openRemote(t, d)
	passages := 0
	// The steps are of sizes that leave pages outside the index, and that have it rebuilt.
	for _, edits := range []int{40, 1, 3, 30, 2} {
		for range edits {
			page := fmt.Sprintf("---\ndate: 2030-01-01\nnote: %q\n---\n# %s\n\n%s\n\n## %s\n\n| %s |\n|---|\n%s", some(2), some(3), some(150), some(3), some(2), strings.Repeat("| "+some(30)+" |\n", 8))
			d.Write(files{fmt.Sprintf("p%d.md", random.IntN(60)): page})
		}
		d.Must(os.RemoveAll(d.Join(fmt.Sprintf("p%d.md", random.IntN(60)))))
		d.Commit("Step")
		d.Must(followed.Fetch(t.Context()))
		checkout := open(d)
		for range 20 {
			req := wiki.SearchRequest{Query: some(4), Also: []string{some(3) + "*"}}
			got, err := followed.Search(t.Context(), req)
			d.Must(err)
			want, err := checkout.Search(t.Context(), req)
			d.Must(err)
			got.AsOf = want.AsOf
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("%+v found:\n%+v\nOn a checkout:\n%+v", req, got, want)
			}
			for _, hit := range got.Results {
				passages += len(hit.Passages)
			}
		}
	}
	if passages < 100 {
		t.Errorf("only %d passages were compared", passages)
	}
}

func TestAPinnedWikiStaysAtItsCommit(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, files{"a.md": "first"})
	followed := openRemote(t, d)
	pinned, err := followed.Pin(t.Context())
	d.Must(err)
	d.Write(files{"a.md": "second"})
	d.Commit("Second")
	d.Write(files{"a.md": "uncommitted"})
	d.Must(followed.Fetch(t.Context()))
	for want, w := range map[string]*wiki.Wiki{"first": pinned, "second": followed} {
		if res, err := w.Read(t.Context(), wiki.ReadRequest{Page: "a"}); err != nil || res.Text != want || *res.Commit != w.RemoteStatus().Commit {
			t.Errorf("got %+v, %v, want %s", res, err, want)
		}
	}
	if res, err := followed.Search(t.Context(), wiki.SearchRequest{Query: "first", At: "HEAD^"}); err != nil || res.Total != 1 {
		t.Errorf("at the commit before: %+v, %v", res, err)
	}
	if _, err := followed.Lint(t.Context(), wiki.LintRequest{Since: "HEAD^"}); err != nil {
		t.Error(err)
	}
}

func TestWhatNeedsACheckoutSaysSo(t *testing.T) {
	t.Parallel()
	w := openRemote(t, sandbox.Repo(t, files{"a.go": "package a\n\nfunc F() {}\n"}))
	_, errCode := w.Code(t.Context(), wiki.CodeRequest{Op: wiki.OpSearch, Symbol: "F"})
	_, errSkills := w.Skills(t.Context(), wiki.SkillsRequest{Op: wiki.OpSearch, Task: "deploy"})
	_, errMemory := w.Search(t.Context(), wiki.SearchRequest{Query: "deploy", In: wiki.InMemory})
	for _, err := range []error{errCode, errSkills, errMemory} {
		if err == nil || usageCode(err) != wiki.ErrCodeNeedsCheckout {
			t.Error(err)
		}
	}
}
