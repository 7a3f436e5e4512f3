package setup

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/program"
	"wikitool/internal/text/jsonedit"
	"wikitool/internal/text/near"
	"wikitool/internal/text/textfile"
	"wikitool/internal/write/change"
	"wikitool/internal/write/settings"
)

// Clients returns the names of the MCP clients that can be configured.
func Clients() []string {
	return []string{"claude-code", "claude-desktop", "cursor", "vscode", "codex"}
}

// ClientConfig is a client's entry for the wiki's MCP server.
type ClientConfig struct {
	Client string `json:"client"`
	// Path is the client's file.
	Path string `json:"path"`
	// Entry is what a file with only this server would hold.
	Entry string `json:"entry"`
	// Written is true if the file was changed.
	Written bool `json:"written"`
}

// server is how a client starts wikitool, and where it keeps that.
type server struct {
	file string
	// key is the JSON key that holds servers. It is empty for Codex, whose file is TOML.
	key     string
	Command string   `toml:"command"`
	Args    []string `toml:"args"`
}

func serverFor(ctx context.Context, client, root string) (server, error) {
	loader, err := corpus.Open(ctx, root, corpus.Options{})
	if err != nil {
		return server{}, err
	}
	self, onPath, err := program.Path()
	if err != nil {
		return server{}, err
	}
	// A file in the project is shared with others, so it gets no path of this machine if that can be helped.
	project := loader.Root()
	inside := "."
	shared := self
	if repo := loader.Repo(); repo != nil {
		project = repo.Top
		inside = path.Clean(string(repo.Prefix))
	}
	if onPath {
		shared = program.Name
	}
	args := func(root string) []string { return []string{"mcp", "serve", "--root", root} }
	workspace := args(path.Join("${workspaceFolder}", inside))
	switch client {
	case "claude-code":
		return server{file: filepath.Join(project, ".mcp.json"), key: "mcpServers", Command: shared, Args: args(inside)}, nil
	case "cursor":
		return server{file: filepath.Join(project, ".cursor", "mcp.json"), key: "mcpServers", Command: shared, Args: workspace}, nil
	case "vscode":
		return server{file: filepath.Join(project, ".vscode", "mcp.json"), key: "servers", Command: shared, Args: workspace}, nil
	case "claude-desktop":
		dir, err := os.UserConfigDir()
		return server{
			file:    filepath.Join(dir, "Claude", "claude_desktop_config.json"),
			key:     "mcpServers",
			Command: self,
			Args:    args(loader.Root()),
		}, err
	case "codex":
		home, err := os.UserHomeDir()
		return server{
			file:    filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "config.toml"),
			key:     "",
			Command: self,
			Args:    args(loader.Root()),
		}, err
	}
	return server{}, fault.Usage(fault.CodeUsage, "there is no client called %q%s", client, near.Hint(client, Clients())).
		Then("Choose one of: %s", strings.Join(Clients(), ", "))
}

// ConfigureClient returns a client's entry under a name, and with write, merges it into the client's file.
func ConfigureClient(ctx context.Context, client, root, name string, write bool) (*ClientConfig, error) {
	if name == "" || strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		return nil, fault.Usage(fault.CodeUsage, "%q cannot name a server", name).Then("Use letters, digits, - and _.")
	}
	s, err := serverFor(ctx, client, root)
	if err != nil {
		return nil, err
	}
	merge := s.mergeJSON
	if s.key == "" {
		merge = s.mergeTOML
	}
	entry, err := merge(nil, name)
	res := &ClientConfig{Client: client, Path: s.file, Entry: string(entry)}
	if err != nil || !write {
		return res, err
	}
	place, err := change.PlaceOf(ctx, filepath.Dir(s.file))
	if err != nil {
		return nil, err
	}
	res.Written, err = change.Rewrite(ctx, place, s.file, func(old []byte) ([]byte, error) {
		merged, err := merge(old, name)
		if errors.Is(err, errTaken) {
			return nil, fault.Usage(fault.CodeConfig, "%s already has another server called %q", s.file, name).
				Then("Choose a name with --name, or remove that entry.")
		} else if err != nil {
			return nil, fault.Usage(fault.CodeConfig, "cannot change %s: %w", s.file, err).
				Then("Repair the file, which is untouched, and run the command again.")
		}
		return merged, nil
	})
	return res, err
}

var errTaken = errors.New("the name is taken")

func (s server) mergeJSON(old []byte, name string) ([]byte, error) {
	doc, err := jsonedit.Parse(old)
	if err != nil {
		return nil, err
	}
	entry, err := json.Marshal(struct {
		Command string   `json:"command"`
		Args    []string `json:"args"`
	}{Command: s.Command, Args: s.Args})
	if err != nil {
		return nil, err
	}
	wanted := settings.Setting{Path: []string{s.key, name}, Value: entry}
	if existing := doc.Get(wanted.Path...); existing != nil {
		// The same wiki's entry may have more arguments, which stay.
		var have server
		if json.Unmarshal(existing, &have) != nil || !slices.Equal(have.Args[:min(len(have.Args), len(s.Args))], s.Args) {
			return nil, errTaken
		}
		wanted = settings.Setting{Path: []string{s.key, name, "command"}, Value: jsonedit.String(s.Command)}
	}
	// No command takes a server's entry out again, so the record is not stored.
	_, err = new(settings.Record).Merge(doc, []settings.Setting{wanted}, nil)
	return doc.Bytes(), err
}

func (s server) mergeTOML(old []byte, name string) ([]byte, error) {
	var file struct {
		Servers map[string]server `toml:"mcp_servers"`
	}
	if _, err := toml.Decode(string(old), &file); err != nil {
		return nil, err
	}
	if have, ok := file.Servers[name]; ok {
		if !slices.Equal(have.Args[:min(len(have.Args), len(s.Args))], s.Args) {
			return nil, errTaken
		}
		return old, nil
	}
	body, err := toml.Marshal(s)
	if err != nil {
		return nil, err
	}
	table := fmt.Sprintf("[mcp_servers.%s]\n%s", name, body)
	if len(old) > 0 {
		table = "\n" + table
	}
	merged := string(old) + strings.ReplaceAll(table, "\n", textfile.EOL(string(old)))
	_, err = toml.Decode(merged, &file)
	return []byte(merged), err
}
