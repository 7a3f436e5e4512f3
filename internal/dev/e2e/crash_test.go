//go:build unix

package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"wikitool/internal/dev/sandbox"
)

func linkedPages(name string) sandbox.Files {
	files := sandbox.Files{name + ".md": "# Hub\n", "note.md": "# Note\n"}
	for i := range 30 {
		files[fmt.Sprintf("p%02d.md", i)] = "[[" + name + "]]\n" + strings.Repeat("Text.\n", 20*i)
	}
	return files
}

func TestAKilledMoveIsFinishedOrTakenBack(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, linkedPages("north"))
	random := rand.New(rand.NewPCG(3, 3))
	from := "north"
	to := "south"
	var longest time.Duration
	for round := range 30 {
		cmd := d.Command("wikitool", "mv", from+".md", to+".md")
		began := time.Now()
		d.Must(cmd.Start())
		if round > 0 {
			time.Sleep(time.Duration(random.Float64() * float64(longest)))
			_ = cmd.Process.Kill() // it may have ended
		}
		if err := cmd.Wait(); round == 0 {
			d.Must(err)
			longest = time.Since(began)
		}
		old := linkedPages(from)
		moved := linkedPages(to)
		for name, text := range d.All(false) {
			if text != old[name] && text != moved[name] && !strings.HasPrefix(name, ".") {
				t.Fatalf("round %d: %s is neither old nor new", round, name)
			}
		}
		if plan := d.Run("wikitool", "publish", "--dry-run", "--json").Stdout; strings.Contains(plan, "wikitool-tmp") {
			t.Fatalf("round %d: a publish would send %s", round, plan)
		}
		d.OK("wikitool", "lint", "--fix", "note.md")
		if now := d.All(false); maps.Equal(now, moved) {
			from, to = to, from
		} else if !maps.Equal(now, old) {
			t.Fatalf("round %d: half a move is left", round)
		}
	}
}

// A limit on the size of files fails a write half-way, as a full disk does.
func TestAFullDiskChangesNothing(t *testing.T) {
	t.Parallel()
	files := sandbox.Files{"hub.md": "# Hub\n", "a.md": "[[hub]]\n", "z.md": "# Z\n[[hub]]\n" + strings.Repeat("Text.\n", 9000)}
	d := sandbox.Repo(t, files)
	for _, command := range []string{"wikitool mv hub.md new/place.md", "echo More | wikitool edit z#z --append"} {
		if r := d.Run("sh", "-c", "trap '' XFSZ; ulimit -f 8; "+command); r.Code != 3 || !maps.Equal(d.All(false), files) {
			t.Errorf("%s: %v", command, r)
		}
	}
}
