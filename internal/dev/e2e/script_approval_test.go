package e2e

import (
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// key NAME [SSH-KEYGEN-FLAG...] makes the key $WORK/NAME, which has no passphrase unless a flag gives one.
func makeKey(ts *testscript.TestScript, _ bool, args []string) {
	shell(ts, `name=$1; shift; ssh-keygen -q -t ed25519 -N '' -C "$name" -f "$WORK/$name" "$@"`, args...)
}

// approvers NAME... ends .wikitool.yml with a list of those keys, in place of any that it had.
func listApprovers(ts *testscript.TestScript, _ bool, args []string) {
	shell(ts, `[ -f .wikitool.yml ] || echo publish: >.wikitool.yml
		settings=$(sed '/^  approvers:/,$d' .wikitool.yml)
		printf '%s\n  approvers:\n' "$settings" >.wikitool.yml
		for name; do echo "    - $(cat "$WORK/$name.pub")" >>.wikitool.yml; done`, args...)
}

// approve NAME [ARG...] reads a change as that approver would without a terminal, and signs it.
func approve(ts *testscript.TestScript, _ bool, args []string) {
	command := append([]string{"approve", "--key", ts.Getenv("WORK") + "/" + args[0]}, args[1:]...)
	exits(ts, false, append([]string{"42"}, command...))
	takeToken(ts, false, []string{"APPROVE_TOKEN"})
	exits(ts, false, append(append([]string{"0"}, command...), "--confirm", ts.Getenv("APPROVE_TOKEN")))
}

// handsign NAME NAMESPACE BRANCH commits an approval of HEAD in the form that the manual gives, with no help from wikitool.
func signByHand(ts *testscript.TestScript, _ bool, args []string) {
	shell(ts, `head=$(git rev-parse HEAD); text=$WORK/statement
		printf 'Approve %.10s for %s\n\nwikitool approval 1\nwiki "."\nbranch "refs/heads/%s"\nbase %s\ncommit %s\n\n' \
			"$head" "$3" "$3" "$(git rev-parse origin/main)" "$head" >"$text"
		ssh-keygen -q -Y sign -n "$2" -f "$WORK/$1" <"$text" >"$text.sig"
		cat "$text" "$text.sig" | git commit -q --allow-empty -F -`, args...)
}

// turnedaway REASON checks that HEAD gets onto main by no way: not by publish, past the pre-push hook, past
// the server's, or through the check of CI, in a clone of its own. Each must give the reason.
func turnedAway(ts *testscript.TestScript, _ bool, args []string) {
	before := state(ts)
	for _, way := range []string{
		`wikitool publish; [ $? = 42 ]`,
		`! git push origin HEAD:main`,
		`! git push --no-verify origin HEAD:main`,
		`ci=$(mktemp -d); git clone -q "$WORK/remote.git" "$ci"; git -C "$ci" fetch -q "$PWD" HEAD; cd "$ci"; git checkout -q FETCH_HEAD
		wikitool doctor --since origin/main --gates; [ $? = 1 ]`,
	} {
		ts.Check(ts.Exec("sh", "-c", way))
		if said := ts.ReadFile("stdout") + ts.ReadFile("stderr"); !strings.Contains(said, args[0]) {
			ts.Fatalf("%s\ndoes not say %q", way, args[0])
		}
	}
	if state(ts) != before {
		ts.Fatalf("a branch, the index, a file or the remote has changed")
	}
}
