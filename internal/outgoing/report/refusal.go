package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"wikitool/gates"
	"wikitool/internal/config"
	"wikitool/internal/git"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/plain"
)

// RefusedMark opens every refusal. Publish knows a hook's refusal by it.
const RefusedMark = "wikitool: refused."

// maxText keeps a refusal under 8,000 characters, even with a line added and with
// git's prefix on every line. Agents cut a failing command's output soon after.
const maxText = 7000

// Advice is what a refusal tells its reader to do.
type Advice struct {
	// Opening follows the mark, and says what state things are in.
	Opening string
	// Confirm is the command that confirms the change, and Review the one that shows it.
	Confirm, Review string
	// Approve is the command that signs it, where a token is not enough. The default takes the whole wiki.
	Approve string
}

// Refusal words a refusal: what tripped, the change, and the way forward.
func (r *Report) Refusal(a Advice) string {
	s := r.Summary()
	var head, tail strings.Builder
	head.WriteString(RefusedMark + " " + a.Opening + "\n\n" + r.Objections() + "\n")
	if r.Tripped(gates.Remote) {
		tail.WriteString("\nNo token clears this. ")
		if r.Policy.AllowList.Invalid != "" {
			tail.WriteString("A person must repair " + config.AllowListFile + ` to the form {"allowed_push_urls": ["URL"]}.` + "\n")
		} else {
			tail.WriteString("If the destination is wrong, correct it with `git remote set-url`.\nIf it is right, a person can allow it: " + plain.Clip(plain.Shell("wikitool", "remotes", "allow", s.Remote), 300) + "\n")
		}
	}
	if r.Tripped(gates.Secrets) {
		tail.WriteString(r.secretAdvice(s))
	}
	if len(s.Errors) > 0 {
		tail.WriteString("\nNew lint errors, which need no approval once they are fixed:\n")
		writeSome(&tail, s.Errors, 4, func(e lint.Finding) string { return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message) })
		if r.MergedTree != "" {
			tail.WriteString("They are counted with the remote's newer commits. To see the same here, run `wikitool sync` first.\n")
		}
		if r.LintSettingsDiffer {
			tail.WriteString(OtherLintSettings + "\n")
		}
	}
	tail.WriteString("\nIf you are an agent: " + r.AdviceForAgents("all of this") + "\n")
	if s.Token != "" {
		tail.WriteString(a.wayForward(s))
	}
	room := maxText - head.Len() - tail.Len()
	return head.String() + linesWithin(r.Text(room), room) + tail.String()
}

// wayForward ends the refusal of a change that a person can let through.
func (a Advice) wayForward(s Summary) string {
	var review string
	if a.Review != "" && len(a.Review) < 300 {
		review = "To read every changed word: " + a.Review + "\n"
	}
	if s.Approval.IsNeeded() {
		return review + "\n" + s.Approval.Text() + s.Approval.advice(a.Approve)
	}
	if len(a.Confirm) > 2000 {
		a.Confirm = "(the same command again, which is too long to repeat, with the token " + s.Token + ")"
	}
	return review + "Once that person approves this very change, this confirms it:\n\n  " + a.Confirm + "\n"
}

// linesWithin returns the first lines of a text that fit a size. Only very long names make that less than all.
func linesWithin(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return text[:strings.LastIndexByte(text[:max(size, 0)], '\n')+1] + "The rest is not shown.\n"
}

// OtherLintSettings explains why the lint gate and `wikitool lint` may disagree.
const OtherLintSettings = "The gate applies the remote's " + config.FileName + ", and `wikitool lint` the one here, which differs. Yours counts once it is published."

// AdviceForAgents says what to do about a refusal, of which shown is the part to pass on. A person is not asked about what the agent can fix.
func (r *Report) AdviceForAgents(shown string) string {
	stop := "show " + shown + " to the person you work for, and stop."
	if !r.Tripped(gates.Lint) || r.Tripped(gates.Remote) || r.Tripped(gates.Secrets) {
		return stop
	}
	if r.LintSettingsDiffer {
		return "fix the errors that `wikitool lint` reports too, and no others, and try again.\nIf it is still held then, " + stop
	}
	return "fix the lint errors first, before you ask anyone, and try again.\nIf it is still held then, or an error is meant to stay, " + stop
}

// Objections lists the gates that tripped, one a line.
func (r *Report) Objections() string { return listTrips(r.Verdict.Trips) }

func listTrips(trips []gates.Trip) string {
	var b strings.Builder
	for _, trip := range trips {
		fmt.Fprintf(&b, "  %s: %s\n", gateTitle(trip.Gate), plain.Clip(plain.Line(trip.Reason), 400))
	}
	return b.String()
}

func gateTitle(gate string) string {
	switch gate {
	case gates.Remote:
		return "Publish-Remote Gate (remote)"
	case gates.MassUpdate:
		return "Mass-Update Gate (mass-update)"
	}
	return gate
}

func (r *Report) secretAdvice(s Summary) string {
	var b strings.Builder
	b.WriteString("\nNo token clears a credential:\n")
	writeSome(&b, s.Secrets, 5, func(secret Secret) string {
		place := fmt.Sprintf("%s:%d", plain.Clip(cmp.Or(secret.Path, "message"), 80), secret.Line)
		if secret.Name != "" {
			place = plain.Clip(gates.Secret(secret).Place(), 80)
		}
		where := ""
		switch {
		case secret.OnlyInCommit:
			where = ", commit " + git.Short(secret.Commit) + " only, and the line is that of its version"
		case secret.Commit != "":
			where = ", commit " + git.Short(secret.Commit)
		case secret.Name != gates.RefName:
			where = ", not committed yet"
		}
		return fmt.Sprintf("%s: %s %s%s, fingerprint %s", place, secret.Kind, secret.Masked, where, secret.Fingerprint)
	})
	if slices.ContainsFunc(s.Secrets, func(secret Secret) bool { return secret.Commit != "" }) {
		if r.IgnoresOtherBranches {
			b.WriteString("If another branch has taken that commit to the remote, the credential is out: revoke it.\n")
		}
		b.WriteString(SecretRemoval(r.Bases))
	}
	b.WriteString("Take the credential out of the text or the name, and try again.\n" +
		"If it is a false alarm, a person can list its fingerprint under publish.allowed_secrets in .wikitool.yml.\n")
	if r.Since != "" {
		b.WriteString("For a pull request, that counts once it is merged, so send it by itself first.\n")
	}
	return b.String()
}
