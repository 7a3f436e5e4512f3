package replica

import (
	"crypto/tls"
	"errors"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/go-git/go-git/v5/plumbing/transport"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"
	"golang.org/x/crypto/ssh/knownhosts"

	"wikitool/internal/fault"
	"wikitool/internal/text/plain"
)

// explain turns a failed fetch into an error that names the next step. The cause is given only as
// text, without the secrets, since it holds whatever the server has said.
func (r *remote) explain(err error, secrets []string) error {
	if explained, ok := errors.AsType[*fault.Error](err); ok {
		return explained
	}
	cause := err.Error()
	if unexpected, ok := errors.AsType[*plumbing.UnexpectedError](err); ok {
		if answer, ok := errors.AsType[*githttp.Err](unexpected.Err); ok {
			cause = "it answers " + answer.Response.Status
		}
	} else if errors.Is(err, pktline.ErrInvalidPktLen) {
		cause = "its answer is not git's, and may be a page to sign in"
	}
	for _, secret := range secrets {
		cause = strings.ReplaceAll(cause, secret, "***")
	}
	firstLine, _, _ := strings.Cut(plain.Redact(cause), "\n")
	firstLine = plain.Clip(plain.Line(strings.TrimRight(firstLine, ": \r")), 300)

	hostKey, isHostKey := errors.AsType[*knownhosts.KeyError](err)
	_, isRevoked := errors.AsType[*knownhosts.RevokedError](err)
	_, isCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	isRefused := errors.Is(err, transport.ErrAuthenticationRequired) || errors.Is(err, transport.ErrAuthorizationFailed)
	switch {
	case errors.Is(err, transport.ErrEmptyRemoteRepository):
		return emptyError(r.name)
	case strings.Contains(cause, "no space after hash"):
		// go-git takes the first 40 digits of an id for all of it.
		return sha256Error(r.name)
	case isHostKey && len(hostKey.Want) == 0:
		return fault.Usage(fault.CodeHostKey, "%s is not among the known hosts", r.endpoint.Host).Then("%s", knownHostsHint(r.endpoint))
	case isHostKey, isRevoked, strings.Contains(cause, "no common algorithm for host key"):
		return fault.Usage(fault.CodeHostKey, "%s has shown another key than the known one", r.endpoint.Host).
			Then("Someone may be posing as it. Change the file of known hosts only if the forge has announced a new key.")
	case isCertificate:
		return fault.Usage(fault.CodeHostKey, "%s: %s", r.name, firstLine).
			Then("If your own authority has signed the certificate, name a file with its root in SSL_CERT_FILE.")
	case isRefused && len(secrets) > 0:
		return fault.Usage(fault.CodeCredentials, "%s has refused to be read with this token: %s", r.name, firstLine).
			Then("Check that the token has not expired, and that it may read the repository.")
	case isRefused:
		return fault.Usage(fault.CodeCredentials, "%s has refused to be read: %s", r.name, firstLine).
			Then("Give a token that may read it, with --from-token-file or WIKITOOL_FROM_TOKEN.")
	case strings.Contains(cause, "unable to authenticate"):
		return fault.Usage(fault.CodeCredentials, "%s has refused the key", r.name).Then("Add the public key to the repository as a deploy key.")
	case errors.Is(err, transport.ErrRepositoryNotFound):
		return fault.Usage(fault.CodeNoSuchRemote, "there is no repository at %s", r.name).
			Then("Check the URL. A forge also says this of a private repository that the token or the key may not read.")
	}
	return fault.Failed(fault.CodeRemoteUnreachable, "cannot fetch from %s: %s", r.name, firstLine).Then("Check the URL and the network.")
}
