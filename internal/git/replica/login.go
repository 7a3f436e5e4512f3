package replica

import (
	"cmp"
	"encoding/base64"
	"errors"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"
	gitssh "github.com/go-git/go-git/v5/plumbing/transport/ssh"
	"github.com/skeema/knownhosts"
	"golang.org/x/crypto/ssh"

	"wikitool/internal/fault"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textfile"
)

// login reads the credentials for one fetch. It also returns the forms in which they could turn up in a server's reply.
type login func() (auth transport.AuthMethod, secrets []string, err error)

// nameOf returns a URL that may be shown. Over HTTP even the user's name may be a token.
func nameOf(endpoint *transport.Endpoint, given string) string {
	shown := transport.Endpoint{Protocol: endpoint.Protocol, Host: endpoint.Host, Port: endpoint.Port, Path: endpoint.Path}
	if endpoint.Protocol != "ssh" {
		shown.Path = shown.Path[:strings.IndexAny(shown.Path+"?", "?#")]
		return shown.String()
	}
	shown.User, _, _ = strings.Cut(endpoint.User, ":")
	// As a URL, the relative path of USER@HOST:PATH would look absolute.
	if !strings.Contains(given, "://") && shown.User == endpoint.User {
		return given
	}
	return shown.String()
}

func openRemote(name string, endpoint *transport.Endpoint, o Options) (*remote, error) {
	r := &remote{name: name, endpoint: endpoint, timeout: o.Timeout}
	var err error
	switch endpoint.Protocol {
	case "https", "http":
		endpoint.Path = strings.TrimRight(endpoint.Path, "/")
		r.transport = githttp.DefaultClient
		r.login, err = httpLogin(endpoint, o)
	case "ssh":
		// To git, /~/wiki is in the user's home folder.
		if strings.HasPrefix(endpoint.Path, "/~") {
			endpoint.Path = endpoint.Path[1:]
		}
		r.transport = gitssh.DefaultClient
		r.login, err = sshLogin(endpoint, o)
	default:
		err = fault.Usage(fault.CodeUsage, "a repository cannot be read over %s://", endpoint.Protocol).Then("Give its https or ssh URL.")
	}
	if err != nil {
		return nil, err
	}
	_, _, err = r.login()
	return r, err
}

// httpLogin takes the credentials out of the endpoint, whose URL go-git repeats in its errors.
func httpLogin(endpoint *transport.Endpoint, o Options) (login, error) {
	switch {
	case o.KeyFile != "" || o.KnownHostsFile != "":
		return nil, fault.Usage(fault.CodeUsage, "--ssh-key and --known-hosts go with an ssh URL").Then("Over HTTPS, give --from-token-file.")
	case strings.ContainsAny(endpoint.Path, "?#"):
		return nil, fault.Usage(fault.CodeUsage, "the repository's URL has a ? or a #").Then("Give the URL that `git clone` takes, and a branch with --branch.")
	}
	user := endpoint.User
	token := cmp.Or(o.Token, endpoint.Password)
	endpoint.User = ""
	endpoint.Password = ""
	if user+token+o.TokenFile == "" {
		return func() (transport.AuthMethod, []string, error) { return nil, nil, nil }, nil
	}
	host := strings.Trim(endpoint.Host, "[]")
	if endpoint.Protocol == "http" && host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return nil, fault.Usage(fault.CodeCredentials, "the token would go to %s unencrypted", endpoint.Host).Then("Give the https or ssh URL.")
	}
	return func() (transport.AuthMethod, []string, error) {
		// GitHub wants this name for an app's token, and most forges take any.
		auth := &githttp.BasicAuth{Username: cmp.Or(user, "x-access-token"), Password: token}
		if o.TokenFile != "" {
			var err error
			auth.Password, err = textfile.ReadToken(o.TokenFile)
			// The name is left out, since someone may have given the token itself.
			if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
				err = pathErr.Err
			}
			if err != nil {
				return nil, nil, fault.Usage(fault.CodeTokenFile, "cannot use the file with the repository's token: %w", err).
					Then("Give --from-token-file the name of a file that holds the token.")
			}
		}
		secret := cmp.Or(auth.Password, auth.Username)
		header := base64.StdEncoding.EncodeToString([]byte(auth.Username + ":" + auth.Password))
		return auth, []string{header, secret, url.QueryEscape(secret)}, nil
	}, nil
}

func sshLogin(endpoint *transport.Endpoint, o Options) (login, error) {
	switch {
	case o.TokenFile != "":
		return nil, fault.Usage(fault.CodeUsage, "--from-token-file goes with an https URL").Then("Over SSH, give --ssh-key.")
	case o.KeyFile == "":
		return nil, fault.Usage(fault.CodeCredentials, "an ssh URL needs a key").Then("Give the private key's file with --ssh-key.")
	}
	endpoint.Password = ""
	home, _ := os.UserHomeDir() // without one, the file is simply not found
	knownHostsFile := cmp.Or(o.KnownHostsFile, filepath.Join(home, ".ssh", "known_hosts"))
	address := net.JoinHostPort(strings.Trim(endpoint.Host, "[]"), strconv.Itoa(cmp.Or(endpoint.Port, gitssh.DefaultPort)))
	return func() (transport.AuthMethod, []string, error) {
		signer, err := readKey(o.KeyFile)
		if err != nil {
			return nil, nil, fault.Usage(fault.CodeCredentials, "cannot use the key in %s: %w", o.KeyFile, err).
				Then("Make one with `ssh-keygen -t ed25519 -N '' -f FILE`, and add FILE.pub to the repository as a deploy key.")
		}
		known, err := knownhosts.NewDB(knownHostsFile)
		if err != nil {
			return nil, nil, fault.Usage(fault.CodeHostKey, "cannot use the known hosts: %w", err).Then("%s", knownHostsHint(endpoint))
		}
		auth := &gitssh.PublicKeys{User: cmp.Or(endpoint.User, gitssh.DefaultUsername), Signer: signer}
		auth.HostKeyCallback = known.HostKeyCallback()
		// A server has keys of several kinds, and must show one of a kind that is on the list.
		auth.HostKeyAlgorithms = known.HostKeyAlgorithms(address)
		return auth, nil, nil
	}, nil
}

func knownHostsHint(endpoint *transport.Endpoint) string {
	scan := plain.Shell("ssh-keyscan", "-p", strconv.Itoa(cmp.Or(endpoint.Port, gitssh.DefaultPort)), endpoint.Host)
	return "Save what `" + scan + "` prints, check it against the forge's published keys, and give that file with --known-hosts."
}

func readKey(file string) (ssh.Signer, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	decoded, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	signer, err := ssh.ParsePrivateKey([]byte(decoded.Text))
	if _, isLocked := errors.AsType[*ssh.PassphraseMissingError](err); isLocked {
		return nil, errors.New("it has a passphrase, which a server cannot ask for")
	}
	return signer, err
}
