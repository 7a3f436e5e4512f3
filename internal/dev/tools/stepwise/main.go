//go:build unix

// Command stepwise is wikitool for tests. At each failpoint it writes the
// point's name to descriptor 3, and waits for a line on descriptor 4. The
// answer "fail" fails that step as a full disk would, and any other lets it go on.
package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"syscall"

	"wikitool/internal/cli"
	"wikitool/internal/write/failpoint"
)

func main() {
	const pointsFD, answersFD = 3, 4
	syscall.CloseOnExec(pointsFD)
	syscall.CloseOnExec(answersFD)
	points := os.NewFile(pointsFD, "points")
	answers := bufio.NewScanner(os.NewFile(answersFD, "answers"))
	os.Exit(cli.Main(failpoint.With(context.Background(), func(point failpoint.Point) error {
		fmt.Fprintln(points, point)
		if answers.Scan() && answers.Text() == "fail" {
			return syscall.ENOSPC
		}
		return nil
	})))
}
