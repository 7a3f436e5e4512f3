// Package httpguard serves a handler so that no stranger gets in.
//
// [Serve] listens, and wraps the handler in [Guard], which checks the host, the origin and a token,
// and bounds time, size and calls in flight. The MCP server and the web view both use it.
package httpguard

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"wikitool/internal/fault"
)

// The limits of one request.
const (
	MaxRequest  = 1 << 20
	CallTimeout = 30 * time.Second
	maxInFlight = 64
)

// Config says who may connect.
type Config struct {
	// Addr is HOST:PORT. Without a host it is on loopback.
	Addr string
	// Token, if set, must come as a bearer token or as the password of basic authentication.
	Token string
	// BehindProxy says that a proxy authenticates, so that no token is needed off loopback.
	BehindProxy bool
	// AllowHosts are the names by which the server may be reached, beyond localhost and its addresses.
	AllowHosts []string
	// Challenge is the scheme that a refusal asks for: "Bearer" by default, or "Basic" for a browser.
	Challenge string
	// IsReady, if set, says whether the handler can answer yet.
	IsReady func() bool
}

// Serve serves handler until ctx ends, then lets the calls in flight finish.
// It calls ready, if that is not nil, once it listens.
func Serve(ctx context.Context, cfg Config, handler http.Handler, ready func(addr string)) error {
	host, port, err := splitAddr(cfg.Addr)
	if err != nil {
		return err
	}
	if !net.ParseIP(host).IsLoopback() && cfg.Token == "" && !cfg.BehindProxy {
		return fault.Usage(fault.CodeTokenRequired, "%s is not on loopback, and no token is set", cfg.Addr).
			Then("Give one with --token-file or WIKITOOL_MCP_TOKEN, or say --behind-proxy if a proxy authenticates every request.")
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, port))
	if err != nil {
		return fault.Failed(fault.CodeListen, "cannot listen on %s: %w", cfg.Addr, err).Then("Choose another address or port.")
	}
	cfg.AllowHosts = append(slices.Clone(cfg.AllowHosts), host)
	server := &http.Server{
		Handler: Guard(cfg, handler), MaxHeaderBytes: 64 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: CallTimeout, WriteTimeout: 2 * CallTimeout, IdleTimeout: 2 * time.Minute,
	}
	if ready != nil {
		ready(listener.Addr().String())
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), CallTimeout)
	defer cancel()
	if err := server.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

// splitAddr takes an address with no host to be on loopback.
func splitAddr(addr string) (host, port string, err error) {
	host, port, err = net.SplitHostPort(addr)
	if err != nil && strings.Trim(addr, "0123456789") != "" {
		return "", "", badAddress(addr)
	} else if err != nil {
		port = addr
	}
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	return host, port, nil
}

func badAddress(addr string) error {
	return fault.Usage(fault.CodeUsage, "%q is not an address", addr).Then("Write HOST:PORT, such as 127.0.0.1:8765.")
}

// Guard wraps handler in the checks. It answers /healthz and /readyz itself, to anyone.
func Guard(cfg Config, handler http.Handler) http.Handler {
	slots := make(chan struct{}, maxInFlight)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/readyz" && cfg.IsReady != nil && !cfg.IsReady():
			http.Error(w, "the wiki has not been read yet", http.StatusServiceUnavailable)
		case r.URL.Path == "/healthz", r.URL.Path == "/readyz":
			_, _ = io.WriteString(w, "ok\n") // a client that has gone needs no answer
		case !cfg.knowsHost(r.Host):
			http.Error(w, "this host name is not allowed; start the server with --allow-host NAME", http.StatusForbidden)
		case !cfg.knowsOrigin(r):
			http.Error(w, "requests from this origin are not allowed", http.StatusForbidden)
		case !cfg.authorized(r):
			scheme := "Bearer"
			if cfg.Challenge != "" {
				scheme = cfg.Challenge
			}
			w.Header().Set("WWW-Authenticate", scheme+` realm="wikitool"`)
			http.Error(w, "the token is missing or wrong", http.StatusUnauthorized)
		case r.ContentLength > MaxRequest:
			http.Error(w, "the request is larger than the limit of 1 MiB", http.StatusRequestEntityTooLarge)
		default:
			ctx, cancel := context.WithTimeout(r.Context(), CallTimeout)
			defer cancel()
			select {
			case slots <- struct{}{}:
				defer func() { <-slots }()
				r.Body = http.MaxBytesReader(w, r.Body, MaxRequest)
				handler.ServeHTTP(w, r.WithContext(ctx))
			case <-ctx.Done():
				w.Header().Set("Retry-After", "1")
				http.Error(w, "too many calls are in flight; try again", http.StatusServiceUnavailable)
			}
		}
	})
}

func hostname(hostport string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: hostport}).Hostname()), ".")
}

func (c *Config) listed(host string) bool {
	return slices.ContainsFunc(c.AllowHosts, func(allowed string) bool { return hostname(allowed) == hostname(host) })
}

// knowsHost stops DNS rebinding, which needs a name. So an address is always good.
func (c *Config) knowsHost(host string) bool {
	return hostname(host) == "localhost" || net.ParseIP(hostname(host)) != nil || c.listed(host)
}

// knowsOrigin lets a browser in only from the server's own pages. A proxy may
// have replaced the Host, so a listed name is the server's own too.
func (c *Config) knowsOrigin(r *http.Request) bool {
	header := r.Header.Get("Origin")
	if header == "" {
		return true
	}
	origin, err := url.Parse(header)
	if err != nil || origin.Host == "" {
		return false
	}
	isName := net.ParseIP(origin.Hostname()) == nil
	return strings.EqualFold(origin.Host, r.Host) || isName && c.listed(origin.Host)
}

func (c *Config) authorized(r *http.Request) bool {
	if c.Token == "" {
		return true
	}
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		_, given, _ = r.BasicAuth()
	}
	// Digests have one length, so the time does not tell the token's either.
	a := sha256.Sum256([]byte(strings.TrimSpace(given)))
	b := sha256.Sum256([]byte(c.Token))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1
}
