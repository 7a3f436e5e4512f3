package main

import (
	"strings"
	"testing"

	"wikitool/internal/dev/sandbox"
)

func TestQuestionsAreScoredByWhereTheAnswerIs(t *testing.T) {
	d := sandbox.New(t, sandbox.Files{
		"Kale.md": "Pigeons strip it.\n\n## Sowing\n\nIn May.\n",
		"Bean.md": "Blackfly sit on the tips.\n",
		"../set.jsonl": `{"question":"pigeons","keywords":"pigeons","path":"Kale.md","answer":"strip it"}
{"question":"pigeons","keywords":"pigeons","path":"Kale.md","offset":30,"length":6}
{"question":"aphids","keywords":"aphids","wordings":["blackfly"],"path":"Bean.md","answer":"the tips"}
{"question":"aphids","keywords":"tips","path":"Bean.md","answer":"the tips"}
`,
		"../wrong.jsonl": `{"question":"pigeons","path":"Kale.md","answer":"Blackfly"}`,
	})
	var out strings.Builder
	d.Must(scoreQuestions(&out, d.Join("../set.jsonl"), d.Join(".")))
	for _, row := range []string{"| As asked | 25.0% | 50.0% |", "| Keywords | 50.0% | 75.0% |", "| With other wordings | 75.0% | 100.0% |"} {
		if !strings.Contains(out.String(), row) {
			t.Errorf("there is no row %s in\n%s", row, &out)
		}
	}
	if err := scoreQuestions(&out, d.Join("../wrong.jsonl"), d.Join(".")); err == nil {
		t.Error("a set was scored on a wiki that lacks its answer")
	}
}
