package cli

import (
	"os"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/text/textfile"
)

// accessOptions say who may connect to a server. The commands `mcp serve` and `web` share them.
type accessOptions struct {
	tokenFile   optionalString
	behindProxy bool
	allowHosts  []string
}

func (o *accessOptions) flags() []flag {
	return []flag{
		optionalFlag(&o.tokenFile, "token-file", "FILE", "a file with the token that clients must send; or set WIKITOOL_MCP_TOKEN"),
		boolFlag(&o.behindProxy, "behind-proxy", "a proxy authenticates, so no token is needed off loopback"),
		listFlag(&o.allowHosts, "allow-host", "NAME", "a host name by which the server may be reached"),
	}
}

func (o *accessOptions) anyGiven() bool {
	return o.tokenFile.given || o.behindProxy || len(o.allowHosts) > 0
}

// token returns what clients must send, or "".
func (o *accessOptions) token() (string, error) {
	if !o.tokenFile.given {
		return strings.TrimSpace(os.Getenv("WIKITOOL_MCP_TOKEN")), nil
	}
	token, err := textfile.ReadToken(o.tokenFile.value)
	if err != nil {
		return "", fault.Usage(fault.CodeTokenFile, "cannot use the token file: %w", err).Then("Make one with: openssl rand -hex 32 > FILE")
	}
	return token, nil
}
