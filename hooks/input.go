package hooks

import (
	"bufio"
	"io"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
)

// refLine is one line of a hook's input.
type refLine struct {
	outgoing.Update
	// local is what was pushed, as the user wrote it.
	local string
}

func updatesOf(lines []refLine) []outgoing.Update {
	updates := make([]outgoing.Update, len(lines))
	for i, line := range lines {
		updates[i] = line.Update
	}
	return updates
}

// parseInput reads the refs that git passes to a hook, and leaves out those that do not move.
func parseInput(in io.Reader, hook string) ([]refLine, error) {
	var lines []refLine
	scanner := bufio.NewScanner(in)
	for scanner.Scan() {
		text := strings.TrimSpace(scanner.Text())
		if text == "" {
			continue
		}
		line, ok := parseLine(text, hook)
		if !ok {
			return nil, fault.Failed(fault.CodeHookInput, "the %s hook got a line that git does not write: %q", hook, scanner.Text()).
				Then("Whatever calls the hook must pass git's input on unchanged.")
		}
		if line.Old != line.New {
			lines = append(lines, line)
		}
	}
	return lines, scanner.Err()
}

// parseLine reads "<local ref> <local id> <remote ref> <remote id>" for pre-push,
// where the local ref may hold spaces, and "<old id> <new id> <ref>" for pre-receive.
func parseLine(text, hook string) (line refLine, ok bool) {
	words := strings.Split(text, " ")
	var oldID string
	var newID string
	var ref git.Ref
	switch n := len(words); {
	case hook == PreReceive && n == 3:
		oldID = words[0]
		newID = words[1]
		ref = git.Ref(words[2])
	case hook == PrePush && n >= 4:
		line.local = strings.Join(words[:n-3], " ")
		newID = words[n-3]
		ref = git.Ref(words[n-2])
		oldID = words[n-1]
	}
	line.Update = outgoing.Update{Ref: ref, Old: git.ParseID(oldID), New: git.ParseID(newID)}
	return line, git.IsID(oldID) && git.IsID(newID)
}
