//go:build linux

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"wikitool/internal/dev/sandbox"
)

// filled repeats text up to exactly size bytes.
func filled(text string, size int) string { return strings.Repeat(text, size/len(text)+1)[:size] }

// Each case is built at its limit, where it must work, and one step past it, where the answer must name the limit.
func TestEachLimitHoldsInOneGibibyte(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads hundreds of megabytes")
	}
	t.Parallel()
	const mebibyte = 1 << 20
	page := func(text string) func(int) sandbox.Files {
		return func(over int) sandbox.Files {
			return sandbox.Files{"a.md": filled(text, 16*mebibyte+over-9) + "\n\nhalyard"}
		}
	}
	for _, c := range []struct {
		name, script, under, over string
		files                     func(over int) sandbox.Files
	}{
		{"a page of prose", "wikitool search halyard; wikitool publish --dry-run", "a.md  a", "limit of 16 MiB", page("The tide turns at noon, and we sail with it.\n")},
		{"a page that is one table", "wikitool search halyard", "a.md  a", "limit of 16 MiB", page("|1|2|3|\n|-|-|-|\n")},
		{"links in a page", "wikitool search halyard", "a.md  a", "limit of 500,000", func(over int) sandbox.Files {
			return sandbox.Files{"a.md": strings.Repeat("[[a]]\n", 500000+over) + "halyard"}
		}},
		{"the size of frontmatter", "wikitool lint", "0 errors", "limit of 64 KiB", func(over int) sandbox.Files {
			return sandbox.Files{"a.md": "---\nk: " + filled("x", 64<<10+over-4) + "\n---\n"}
		}},
		{"the depth of frontmatter", "wikitool lint", "0 errors", "64 levels", func(over int) sandbox.Files {
			return sandbox.Files{"a.md": "---\n" + strings.Repeat("{k: ", 64+over) + "1" + strings.Repeat("}", 64+over) + "\n---\n"}
		}},
		{"the depth of includes", "wikitool lint", "0 errors", "limit of 64", func(over int) sandbox.Files {
			files := sandbox.Files{fmt.Sprintf("%d.adoc", 64+over): "End\n"}
			for i := range 64 + over {
				files[fmt.Sprintf("%d.adoc", i)] = fmt.Sprintf("include::%d.adoc[]\n", i+1)
			}
			return files
		}},
		{"the size of includes", "wikitool lint", "0 errors", "limit of 64 MiB", func(over int) sandbox.Files {
			return sandbox.Files{"a.adoc": strings.Repeat("include::b.adoc[]\n", 64), "b.adoc": filled("The tide turns at noon.\n", mebibyte+over)}
		}},
		{"a query", `wikitool search "$(cat query)"`, "a.md  a", "limit of 4 KiB", func(over int) sandbox.Files {
			return sandbox.Files{"a.md": "halyard", "query": filled("halyard ", 4096+over)}
		}},
		{"an MCP request", "wikitool mcp serve <request", `"pages":0`, "limit of 1 MiB", func(over int) sandbox.Files {
			const request = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"status"}}`
			return sandbox.Files{"request": request + filled(" ", mebibyte+over-len(request)) + "\n"}
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			for over, want := range []string{c.under, c.over} {
				d := sandbox.Repo(t, sandbox.Files{"empty.txt": ""})
				d.Write(c.files(over))
				out := d.Run("sh", "-c", "ulimit -d 1048576; "+c.script).String()
				if !strings.Contains(out, want) || strings.Contains(out, "fatal error") || over == 0 && strings.Contains(out, c.over) {
					t.Errorf("%d past the limit, want %q in:\n%.1000s", over, want, out)
				}
			}
		})
	}
}
