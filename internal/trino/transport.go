package trino

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"sync/atomic"
	"time"
)

var errDowngrade = errors.New(
	"it sent the client on to an address without TLS, where the password or token must not go: " +
		"if a proxy stands before the coordinator, set http-server.process-forwarded=true there")

// transport does what the driver leaves undone.
type transport struct {
	*http.Transport
	// polled is the last request for a page of a result.
	polled atomic.Pointer[http.Request]
}

func newTransport(config *tls.Config) *transport {
	return &transport{Transport: &http.Transport{
		Proxy: http.ProxyFromEnvironment, TLSClientConfig: config,
		// A coordinator answers each request within seconds, however long the query takes.
		DialContext:         (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		TLSHandshakeTimeout: 10 * time.Second, ResponseHeaderTimeout: time.Minute,
	}}
}

// RoundTrip keeps secrets off plain HTTP: the driver signs in at whatever address a page names as the next.
func (t *transport) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Scheme != "https" && r.Header.Get("Authorization") != "" {
		return nil, errDowngrade
	}
	if r.Method == http.MethodGet {
		t.polled.Store(r)
	}
	return t.Transport.RoundTrip(r)
}

// cancelLast stops the last query, which the driver does reliably only before its first row.
// If the request fails, the cluster gives the query up after some minutes.
func (t *transport) cancelLast(ctx context.Context) {
	last := t.polled.Load()
	if last == nil {
		return
	}
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer stop()
	request := last.Clone(ctx)
	request.Method = http.MethodDelete
	if response, err := t.RoundTrip(request); err == nil {
		_ = response.Body.Close()
	}
}
