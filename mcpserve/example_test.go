package mcpserve_test

import (
	"context"
	"log"
	"os"
	"strings"
	"testing"

	"wikitool/internal/dev/sandbox"
	"wikitool/mcpserve"
)

func TestMain(m *testing.M) { sandbox.Main(m, nil) }

func Example() {
	server, err := mcpserve.New(mcpserve.Options{Root: "."})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = server.Close() }()

	in := strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n")
	if err := server.ServeStdio(context.Background(), mcpserve.StdioOptions{In: in, Out: os.Stdout}); err != nil {
		log.Fatal(err)
	}
	// Output: {"jsonrpc":"2.0","id":1,"result":{}}
}
