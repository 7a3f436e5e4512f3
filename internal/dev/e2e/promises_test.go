//go:build unix

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"wikitool/internal/cli"
	"wikitool/internal/query/lint"
)

var promise = flag.Bool("promise", false, "add what is new to testdata/promises")

// keeps fails if a line of the file is no longer true. The flag only ever adds lines.
func keeps(t *testing.T, name string, facts []string) {
	file := filepath.Join("testdata", "promises", name)
	data, err := os.ReadFile(file)
	if err != nil && !*promise {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
	for _, line := range promised {
		if !slices.Contains(facts, line) {
			t.Errorf("this was promised, and is gone or has changed: %s", line)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(facts, promised))))
	if *promise {
		if err := os.WriteFile(file, []byte(strings.Join(all, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if added := slices.DeleteFunc(all, func(line string) bool { return slices.Contains(promised, line) }); len(added) > 0 {
		t.Errorf("if this is meant to stay for good, run `make promises`:\n%s", strings.Join(added, "\n"))
	}
}

func TestPromisedGoNames(t *testing.T) {
	t.Parallel()
	var facts []string
	// wiki.Error is fault's type.
	for _, dir := range []string{"wiki", "gates", "mcpserve", "hooks", "internal/fault"} {
		names, _ := filepath.Glob("../../../" + dir + "/*.go")
		for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			ast.FileExports(file)
			for _, fact := range declarations(file) {
				if dir != "internal/fault" || strings.Contains(fact, "Error.") {
					facts = append(facts, dir+": "+fact)
				}
			}
		}
	}
	keeps(t, "go.txt", facts)
}

func declarations(file *ast.File) (facts []string) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncDecl:
			name := n.Name.Name
			if n.Recv != nil {
				name = types.ExprString(n.Recv.List[0].Type) + "." + name
			}
			if ast.IsExported(strings.TrimPrefix(name, "*")) {
				facts = append(facts, fmt.Sprintf("func %s(%s) (%s)", name, typesOf(n.Type.Params), typesOf(n.Type.Results)))
			}
			return false
		case *ast.ValueSpec:
			fact := "value " + n.Names[0].Name
			if n.Type != nil {
				fact += " " + types.ExprString(n.Type)
			}
			if len(n.Values) > 0 {
				fact += " = " + types.ExprString(n.Values[0])
			}
			facts = append(facts, fact)
		case *ast.TypeSpec:
			s, ok := n.Type.(*ast.StructType)
			if !ok {
				facts = append(facts, "type "+n.Name.Name+" "+types.ExprString(n.Type))
				return false
			}
			facts = append(facts, "type "+n.Name.Name+" struct")
			for _, field := range s.Fields.List {
				kind := types.ExprString(field.Type)
				if field.Tag != nil {
					kind += " " + field.Tag.Value
				}
				if len(field.Names) == 0 {
					facts = append(facts, "type "+n.Name.Name+" embeds "+kind)
				}
				for _, name := range field.Names {
					facts = append(facts, "field "+n.Name.Name+"."+name.Name+" "+kind)
				}
			}
		}
		return true
	})
	return facts
}

func typesOf(list *ast.FieldList) string {
	var kinds []string
	for i := 0; list != nil && i < len(list.List); i++ {
		kinds = append(kinds, slices.Repeat([]string{types.ExprString(list.List[i].Type)}, max(len(list.List[i].Names), 1))...)
	}
	return strings.Join(kinds, ", ")
}

func TestPromisedCommandsAndRules(t *testing.T) {
	t.Parallel()
	var facts []string
	command := ""
	part := ""
	for line := range strings.Lines(cli.Reference()) {
		first, _, _ := strings.Cut(strings.TrimSpace(line), "  ")
		switch {
		case strings.HasPrefix(line, "##"):
			command = strings.TrimLeft(first, "# ")
			facts = append(facts, command)
		case !strings.HasPrefix(line, " "):
			part = first
		case part == "Flags:":
			facts = append(facts, command+" takes "+first)
		case part == "Exit codes:":
			facts = append(facts, command+" exits with "+first)
		}
	}
	for _, rule := range lint.Rules() {
		facts = append(facts, fmt.Sprintf("rule %s is %s", rule.Name, rule.Severity))
	}
	keeps(t, "commands.txt", facts)
}

// constantsIn returns the string constants of a file whose names have a prefix, by the rest of the name.
func constantsIn(t *testing.T, file, prefix string) map[string]string {
	source, err := os.ReadFile(filepath.Join(projectTop, file))
	if err != nil {
		t.Fatal(err)
	}
	constants := map[string]string{}
	for _, m := range regexp.MustCompile(`\t`+prefix+`(\w+) .*= "(.+?)"`).FindAllStringSubmatch(string(source), -1) {
		constants[m[1]] = m[2]
	}
	return constants
}

func TestPromisedErrorCodes(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile(filepath.Join(projectTop, "docs/scripting.md"))
	if err != nil {
		t.Fatal(err)
	}
	codes := constantsIn(t, "internal/fault/codes.go", "Code")
	if public := constantsIn(t, "wiki/errors.go", "ErrCode"); !maps.Equal(codes, public) {
		t.Errorf("package fault has the codes %v, but package wiki has %v", codes, public)
	}
	var facts []string
	made := regexp.MustCompile(`\b(Usage|Failed)\((?:(?:fault\.)?Code(\w+)|")`)
	for name, source := range productSources(t) {
		for _, m := range made.FindAllStringSubmatch(source, -1) {
			code := codes[m[2]]
			exit := map[string]string{"Usage": "2", "Failed": "3"}[m[1]]
			if code == "" {
				t.Errorf("%s makes an error whose code is no constant", name)
				continue
			}
			facts = append(facts, code+" exits with "+exit)
			if !regexp.MustCompile(`(?m)^\| ` + exit + " .*`" + code + "`").Match(manual) {
				t.Errorf("docs/scripting.md does not list the code %s under exit %s", code, exit)
			}
		}
	}
	keeps(t, "errors.txt", facts)
}

// leaves names each value in decoded JSON by its path, as describe words it. A null says nothing of its type.
func leaves(path string, value any, describe func(leaf any) string) (facts []string) {
	switch v := value.(type) {
	case nil:
		return nil
	case object:
		for key, member := range v {
			facts = append(facts, leaves(path+"."+key, member, describe)...)
		}
	case []any:
		facts = append(facts, path+" is a list")
		for _, item := range v {
			facts = append(facts, leaves(path+"[]", item, describe)...)
		}
	default:
		facts = append(facts, path+" "+describe(v))
	}
	return facts
}

func TestPromisedMCPSchemas(t *testing.T) {
	t.Parallel()
	d := exampleWiki(t)
	session := overStdio(t, d, "--tools", "code,skills,memory,history")
	tools, err := session.ListTools(t.Context(), nil)
	d.Must(err)
	var facts []string
	for _, tool := range tools.Tools {
		schema := tool.InputSchema.(object)
		facts = append(facts, fmt.Sprintf("tool %s requires %v, and is read-only: %v", tool.Name, schema["required"], tool.Annotations.ReadOnlyHint))
		facts = append(facts, slices.DeleteFunc(leaves("tool "+tool.Name+" ", schema["properties"], func(leaf any) string { return fmt.Sprint("= ", leaf) }),
			func(fact string) bool { return strings.Contains(fact, ".description = ") })...)
	}
	prompts, err := session.ListPrompts(t.Context(), nil)
	d.Must(err)
	for _, prompt := range prompts.Prompts {
		for _, argument := range prompt.Arguments {
			facts = append(facts, "prompt "+prompt.Name+" takes "+argument.Name)
		}
	}
	templates, err := session.ListResourceTemplates(t.Context(), nil)
	d.Must(err)
	for _, template := range templates.ResourceTemplates {
		facts = append(facts, "resource "+template.URITemplate)
	}
	keeps(t, "mcp.txt", facts)
}

// The tour has each command fill as many of its fields as it can. A word such as a status is promised with its value.
func TestPromisedJSON(t *testing.T) {
	t.Parallel()
	keeps(t, "json.txt", factsOfTour(t, "tour.sh"))
}

func TestPromisedJSONOfApprovals(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		t.Skip("needs ssh-keygen")
	}
	keeps(t, "json_approvals.txt", factsOfTour(t, "tour_approvals.sh"))
}

// factsOfTour runs a script in the example wiki, and describes the JSON that its commands print.
func factsOfTour(t *testing.T, script string) []string {
	d := publishedExample(t)
	var tour []byte
	for _, name := range []string{"tour_functions.sh", script} {
		part, err := os.ReadFile("testdata/promises/" + name)
		d.Must(err)
		tour = append(tour, part...)
	}
	var facts []string
	for line := range strings.Lines(d.OK("sh", "-ec", string(tour))) {
		label, text, _ := strings.Cut(line, "\t")
		var result object
		if err := json.Unmarshal([]byte(text), &result); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		for _, m := range regexp.MustCompile(`"(\w+)":null`).FindAllStringSubmatch(text, -1) {
			if !slices.Contains([]string{"commit", "previous", "next_offset", "conflict", "obstacle", "schema", "branch", "ahead", "behind", "ends_at", "dropped"}, m[1]) {
				t.Errorf("%s: %s is null; an empty list is []", label, m[1])
			}
		}
		if _, ok := result["schema"]; ok {
			result["schema"] = object{"type": result["schema"].(object)["type"]} // the rest is the wiki's own
		}
		facts = append(facts, leaves(label+": ", result, func(leaf any) string {
			if _, ok := leaf.(float64); ok {
				return "is a number"
			}
			return fmt.Sprintf("is a %T", leaf)
		})...)
		facts = append(facts, slices.DeleteFunc(leaves(label+": ", result, func(leaf any) string { return fmt.Sprint("= ", leaf) }), func(fact string) bool {
			return strings.HasPrefix(label, "doctor") && strings.Contains(fact, ".status") || !slices.ContainsFunc(
				[]string{"status", "mode", "gate", "code", "state", "op", "checks[].name"}, func(key string) bool { return strings.Contains(fact, "."+key+" = ") })
		})...)
	}
	return facts
}
