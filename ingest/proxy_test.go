package ingest_test

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing/iotest"

	kit "spend/internal/testkit"
)

// proxy stands on loopback before Azurite. It records requests and spoils answers.
type proxy struct {
	// source is the container's address through the proxy, with a SAS.
	source string

	mu       sync.Mutex
	requests []*http.Request
}

// A fault may change an answer. nth counts the requests for that path, from 1.
type fault func(answer *http.Response, nth int)

// through spoils the answers for paths that end in suffix.
func (c *client) through(container kit.Container, suffix string, spoil fault) *proxy {
	target, err := url.Parse(container.URL)
	c.must(err)
	p := &proxy{}
	server := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite:       func(r *httputil.ProxyRequest) { r.SetURL(&url.URL{Scheme: target.Scheme, Host: target.Host}) },
		FlushInterval: -1,
		ErrorLog:      log.New(io.Discard, "", 0),
		ModifyResponse: func(answer *http.Response) error {
			p.mu.Lock()
			p.requests = append(p.requests, answer.Request)
			p.mu.Unlock()
			if path := answer.Request.URL.Path; strings.HasSuffix(path, suffix) {
				spoil(answer, len(p.asked(path)))
			}
			return nil
		},
	})
	c.Cleanup(server.Close)
	p.source = server.URL + target.Path + "?" + container.SAS("rl")
	return p
}

// asked returns the requests for paths that end in suffix.
func (p *proxy) asked(suffix string) (requests []*http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, r := range p.requests {
		if strings.HasSuffix(r.URL.Path, suffix) {
			requests = append(requests, r)
		}
	}
	return requests
}

// fail turns an answer into a failure, and asks for the next try at once.
func fail(answer *http.Response, status int, code string) {
	_ = answer.Body.Close()
	answer.StatusCode, answer.ContentLength, answer.Body = status, 0, http.NoBody
	answer.Header = http.Header{"X-Ms-Error-Code": {code}, "Retry-After-Ms": {"1"}}
}

// drop ends the connection after so many bytes of the body.
func drop(answer *http.Response, bytes int64) {
	answer.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(io.LimitReader(answer.Body, bytes), iotest.ErrReader(io.ErrClosedPipe)), answer.Body}
}
