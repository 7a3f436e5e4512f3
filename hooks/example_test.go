package hooks_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"testing"

	"wikitool/hooks"
	"wikitool/internal/dev/sandbox"
)

func TestMain(m *testing.M) { sandbox.Main(m, nil) }

func Example() {
	dir, err := os.MkdirTemp("", "wiki")
	if err == nil {
		err = exec.Command("git", "init", dir).Run()
	}
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	hook, err := hooks.Install(context.Background(), hooks.Options{Dir: dir, Program: "/usr/local/bin/wikitool"})
	fmt.Println(hook.Name, hook.State, err)
	// Output: pre-push on <nil>
}
