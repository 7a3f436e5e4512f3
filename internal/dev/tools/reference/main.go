// Command reference prints the command reference.
package main

import (
	"fmt"

	"wikitool/internal/cli"
)

func main() { fmt.Print(cli.Reference()) }
