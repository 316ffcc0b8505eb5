package source

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"spend/internal/blob"
)

func serve(t *testing.T, answer http.HandlerFunc) *container {
	t.Helper()
	server := httptest.NewServer(answer)
	t.Cleanup(server.Close)
	place, err := blob.Open(server.URL+"/account/exports?sig=made-up", blob.Access{})
	if err != nil {
		t.Fatal(err)
	}
	return &container{Place: place, patience: patience}
}

func TestAConfusedListingEnds(t *testing.T) {
	t.Parallel()
	const page = "<EnumerationResults><Blobs><Blob><Name>a</Name></Blob></Blobs><NextMarker>%s</NextMarker></EnumerationResults>"
	always := func(text string) func(string) string { return func(string) string { return text } }
	for name, test := range map[string]struct {
		after func(marker string) string
		want  error
	}{
		"a proxy's page":   {always("<html><body>Please sign in.</body></html>"), errNoListing},
		"one that is HTML": {always("<!doctype html><p>Sign in<br></html>"), errNoListing},
		"nothing":          {always(""), errNoListing},
		"one marker":       {always(fmt.Sprintf(page, "again")), errEndless},
		"ever new markers": {func(marker string) string { return fmt.Sprintf(page, marker+"x") }, errEndless},
	} {
		c := serve(t, func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(w, test.after(r.URL.Query().Get("marker")))
		})
		if _, err := c.List(t.Context()); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
}

func TestAServerThatDripsIsGivenUp(t *testing.T) {
	t.Parallel()
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", "100000000")
		for r.Context().Err() == nil {
			_, _ = io.WriteString(w, " ")
			_ = http.NewResponseController(w).Flush()
			time.Sleep(5 * time.Millisecond)
		}
	})
	c.patience = 100 * time.Millisecond
	if _, err := c.List(t.Context()); !errors.Is(err, errSlow) {
		t.Errorf("listing: got %v", err)
	}
	download, err := c.Open(t.Context(), Object{Location: c.URL + "/a.csv"})
	if err == nil {
		defer download.Close()
		_, err = io.ReadAll(download)
	}
	if !errors.Is(err, errSlow) || c.outages.Load() != 1 {
		t.Errorf("download: got %v after %d outages", err, c.outages.Load())
	}
}

func TestABusyReaderIsNoSlowServer(t *testing.T) {
	t.Parallel()
	const patience = 200 * time.Millisecond
	alarm := time.AfterFunc(time.Hour, func() { t.Error("the download was ended") })
	p := &paced{body: io.NopCloser(strings.NewReader("ab")), patience: patience, alarm: alarm}
	for range 2 {
		if _, err := p.Read(make([]byte, 1)); err != nil {
			t.Fatal(err)
		}
		time.Sleep(patience + 50*time.Millisecond)
	}
}
