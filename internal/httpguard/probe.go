package httpguard

import (
	"context"
	"net"
	"net/http"
	"time"

	"wikitool/internal/fault"
)

// Probe asks the server at an address for /readyz. An error with fault.CodeNotReady says why it is not ready.
func Probe(ctx context.Context, addr string) error {
	host, port, err := splitAddr(addr)
	if err != nil {
		return err
	}
	addr = net.JoinHostPort(host, port)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+addr+"/readyz", nil)
	if err != nil {
		return badAddress(addr)
	}
	// A transport of its own, since a proxy that the environment names is for the remote.
	client := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: 3 * time.Second}
	response, err := client.Do(request)
	if err != nil {
		return fault.Failed(fault.CodeNotReady, "no server answers at %s", addr)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fault.Failed(fault.CodeNotReady, "the server at %s is not ready", addr)
	}
	return nil
}
