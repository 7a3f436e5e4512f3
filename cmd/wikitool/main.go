// Command wikitool searches, checks and publishes a wiki that lives in git.
package main

import (
	"context"
	"os"

	"wikitool/internal/cli"
)

func main() { os.Exit(cli.Main(context.Background())) }
