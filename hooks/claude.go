package hooks

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"wikitool/hooks/internal/shellscan"
	"wikitool/internal/config"
	"wikitool/internal/fault"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/publish"
)

// runClaude answers Claude Code's PreToolUse event. For a harmless command it
// prints nothing, since "allow" would skip the person's usual prompt.
func runClaude(ctx context.Context, c Call) error {
	var event struct {
		Tool  string `json:"tool_name"`
		Input struct {
			Command string `json:"command"`
		} `json:"tool_input"`
		Cwd string `json:"cwd"`
	}
	if err := json.NewDecoder(io.LimitReader(c.Stdin, 32<<20)).Decode(&event); err != nil {
		return printAsk(c.Stdout, "wikitool could not read this tool call, so it cannot tell whether it confirms a change: "+err.Error())
	}
	risk := shellscan.Scan(event.Input.Command)
	if len(risk.Reasons) == 0 {
		return nil
	}
	reason := "wikitool: this command " + strings.Join(risk.Reasons, ", and ") + ". Only you can approve that.\n\n"
	return printAsk(c.Stdout, reason+describeChange(ctx, cmp.Or(event.Cwd, c.Dir), risk))
}

func printAsk(w io.Writer, reason string) error {
	type decision struct {
		Event    string `json:"hookEventName"`
		Decision string `json:"permissionDecision"`
		Reason   string `json:"permissionDecisionReason"`
	}
	data, err := plain.JSON(struct {
		Output decision `json:"hookSpecificOutput"`
	}{Output: decision{Event: "PreToolUse", Decision: "ask", Reason: strings.TrimSpace(plain.Text(reason))}})
	if err == nil {
		_, err = fmt.Fprintf(w, "%s\n", data)
	}
	return err
}

// describeChange measures the change itself, so that the person does not depend on the agent's account.
func describeChange(ctx context.Context, cwd string, risk shellscan.Risk) string {
	// The client gives a hook a minute, and goes ahead without its answer after that.
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	for _, dir := range risk.Dirs {
		cwd = shellPath(cwd, dir)
	}
	root := rootOf(ctx, cwd, risk)
	var scope outgoing.Scope
	for _, name := range risk.Paths {
		scope.Paths = append(scope.Paths, config.FromRoot(root, cwd, name))
	}
	for _, name := range risk.Except {
		scope.Except = append(scope.Except, config.FromRoot(root, cwd, name))
	}
	where := publish.Location{Root: root, Remote: risk.Remote, Branch: risk.Branch}
	var measured *report.Report
	var err error
	switch risk.Action {
	case shellscan.Push:
		measured, err = publish.PreviewPush(ctx, where, risk.Refspecs)
	case shellscan.ApproveBranch:
		measured, err = publish.PreviewBranch(ctx, where, risk.Approved)
	case shellscan.Undo:
		measured, err = publish.PreviewUndo(ctx, where, risk.Revision)
	default:
		measured, err = publish.Preview(ctx, where, scope)
	}
	if err != nil {
		return "wikitool could not measure the change: " + fault.From(err).Message
	}
	return describeReport(measured, risk)
}

func describeReport(measured *report.Report, risk shellscan.Risk) string {
	var b strings.Builder
	b.WriteString("What would go out now, before any other part of the command has run, against the remote as last fetched:\n")
	b.WriteString(measured.Objections())
	if risk.Token != "" && !strings.EqualFold(risk.Token, measured.Verdict.Token) {
		b.WriteString("  The token in the command is not the one for this change.\n")
	}
	return b.String() + measured.Text(3000)
}

// shellPath returns where a path leads that a shell is given in dir.
func shellPath(dir, name string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(name+"/", "~/") {
		return filepath.Join(home, name[1:])
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// rootOf returns the wiki that a command would work on. For a plain push, that is the one that the pre-push hook guards.
func rootOf(ctx context.Context, cwd string, risk shellscan.Risk) string {
	if named := cmp.Or(risk.Root, os.Getenv(config.RootEnv)); named != "" {
		return config.FindRoot(cwd, shellPath(cwd, named))
	}
	if risk.Action == shellscan.Push {
		if s, err := openInstallation(ctx, cwd); err == nil && len(s.record.Roots[PrePush]) > 0 {
			return filepath.Join(s.repo.Top, s.record.Roots[PrePush][0])
		}
	}
	return config.FindRoot(cwd, "")
}
