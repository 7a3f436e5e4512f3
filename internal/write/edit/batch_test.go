package edit

import (
	"errors"
	"strings"
	"testing"

	"wikitool/internal/dev/sandbox"
	"wikitool/internal/fault"
	"wikitool/internal/page"
)

func runBatch(t *testing.T, d sandbox.Dir, lines ...string) error {
	t.Helper()
	requests, err := ParseBatch(strings.Join(lines, "\n"), func(string) (string, error) { return "", errors.ErrUnsupported })
	if err == nil {
		_, err = Edit(t.Context(), Options{Root: d.Path}, requests...)
	}
	return err
}

func TestEachLineOfABatchSeesThoseBeforeIt(t *testing.T) {
	const kale = "# Kale\n\n## Growing\n\n- Sow.\n"
	d := sandbox.New(t, sandbox.Files{"Kale.md": kale})
	d.Must(runBatch(t, d,
		`{"page":"notes/trial.md","create":true,"text":"# The trial","set":{"year":2030,"id":"007","by":["Ann","B\u00f6"]}}`,
		`{"page":"The trial#Results","create":true,"append":true,"text":"Good."}`,
		``,
		`{"page":"Kale#growing","append":true,"text":"- Net.","add":"tags=hardy"}`,
		`{"page":"Kale#growing","append":true,"text":"- Pick.","etag":"`+page.Etag(kale)+`"}`,
		`{"page":"Kale","add":{"tags":["leafy","hardy"]},"set":["a=1","b=2"],"unset":"b","delete":false}`,
	))
	for file, want := range map[string]string{
		"notes/trial.md": "---\nyear: 2030\nid: \"007\"\nby: [\"Ann\", \"Bö\"]\n---\n# The trial\n\n## Results\n\nGood.\n",
		"Kale.md":        "---\ntags: [hardy, leafy]\na: 1\n---\n" + kale + "- Net.\n- Pick.\n",
	} {
		if got := d.Read(file); got != want {
			t.Errorf("%s is %q", file, got)
		}
	}
}

func TestABadLineIsNamedAndChangesNothing(t *testing.T) {
	for line, want := range map[string]string{
		`{"page":"a",`:                            "not valid JSON",
		`["a"]`:                                   "not a JSON object",
		`{"text":"x"}`:                            `no "page"`,
		`{"page":"a","apend":true,"text":"x"}`:    `did you mean "append"`,
		`{"page":"a","append":"yes","text":"x"}`:  "true or false",
		`{"page":["a"],"append":true,"text":"x"}`: "must be a string",
		`{"page":"a#A","append":true,"before":true,"text":"x"}`: "exclude each other",
		`{"page":"a#A","delete":true,"text":"x"}`:               "takes no text",
		`{"page":"a#A","text":"x","text":"y"}`:                  "twice",
		`{"page":"a","set":{"k":1,"k":2}}`:                      "twice",
		`{"page":"new.md/b.md","create":true,"text":"x"}`:       "is a file",
		`{"page":"a.md/b.md","create":true,"text":"x"}`:         "is a file",
		`{"page":"m","add":"by.name=x"}`:                        "top-level",
		`{"page":"a#A"}`:                                        "the text is empty",
		`{"page":"a#A","text":"x\u0000"}`:                       "NUL",
		`{"page":"a","set":"tags+=x"}`:                          "no operator +=",
		`{"page":"a","set":{"k":null}}`:                         "unset",
		`{"page":"z","append":true,"text":"x"}`:                 "no page",
		`{"page":"a#Z","text":"x"}`:                             "no section",
		`{"page":"a#A","text":"x","etag":"0123456789ab"}`:       "has changed",
		`{"page":"log#Old","clear":true}`:                       "append-only",
		`{"page":"new.md","create":true,"text":"again"}`:        "exists already",
		`{"page":"b.adoc#B","append":true,"text":"----\nopen"}`: "never closed",
	} {
		files := sandbox.Files{"a.md": "# A\n\nText\n", "b.adoc": "== B\n", "m.md": "---\nby: {name: Ann}\n---\n", "log.md": "# Old\n\nEntry\n", ".wikitool.yml": "publish: {append_only: [log.md]}"}
		d := sandbox.New(t, files)
		err := runBatch(t, d, `{"page":"a","append":true,"text":"More"}`, `{"page":"new.md","create":true,"text":"New"}`, line)
		if err == nil || !strings.HasPrefix(err.Error(), "line 3 of the batch: ") || !strings.Contains(err.Error(), want) || fault.From(err).Hint == "" {
			t.Errorf("%s gives %v, want %q", line, err, want)
		}
		assertFiles(t, d, files)
	}
}
