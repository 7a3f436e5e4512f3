//go:build unix

package e2e

import (
	"errors"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wikitool/internal/dev/sandbox"
)

func TestAMissingResourceHasTheCodeOfItsProtocol(t *testing.T) {
	t.Parallel()
	d := sandbox.New(t, sandbox.Files{"a.md": "# A\n"})
	for version, code := range map[string]int64{"2025-06-18": -32002, "2026-07-28": -32602} {
		client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
		session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: d.Command("wikitool", "mcp", "serve")}, &mcp.ClientSessionOptions{ProtocolVersion: version})
		d.Must(err)
		for _, uri := range []string{"wiki:///gone.md", "wiki:///a.md#gone"} {
			_, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
			if e, ok := errors.AsType[*jsonrpc.Error](err); !ok || e.Code != code || !strings.Contains(e.Message, "gone") || !strings.Contains(string(e.Data), uri) {
				t.Errorf("%s, %s: got %+v, want the code %d and the URI", version, uri, e, code)
			}
		}
		d.Must(session.Close())
	}
}
