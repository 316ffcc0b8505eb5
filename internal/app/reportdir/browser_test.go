package reportdir

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// browser starts Chromium, with its own background traffic switched off.
func browser(t *testing.T) context.Context {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("chromium is not on PATH")
	}
	check(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return ctx
}

// seen is what a reader would make of the page.
type seen struct {
	// Charts counts the images that loaded, and ChartWidth is what the first large one was drawn for.
	Images, Charts, ChartWidth int
	// Overflow counts the page and the tables in it that scroll sideways.
	Overflow int
}

const look = `({
	Images: document.images.length,
	Charts: [...document.images].filter(i => i.naturalWidth > 0 && i.clientHeight > 50).length,
	ChartWidth: document.querySelector('picture:not(.small) img').naturalWidth,
	Overflow: [document.documentElement, ...document.querySelectorAll('.table')].filter(e => e.scrollWidth > e.clientWidth).length,
})`

func TestThePageShowsItsChartsAndMakesNoRequest(t *testing.T) {
	ctx := browser(t)
	pages := map[string]string{
		"/example": filesIn(t, exampleFolder)["2022-04.html"], "/hostile": hostileReport(t)["2022-04.html"],
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, pages[r.URL.Path])
	}))
	defer server.Close()
	// The page's own policy would stop a request before it could be seen.
	_, err := chromedp.Call(ctx, page.SetBypassCSP, page.SetBypassCSPParams{Enabled: true})
	check(t, err)
	var mu sync.Mutex
	var requests []string
	check(t, chromedp.Listen(ctx, func(event any) {
		if sent, ok := event.(*network.EventRequestWillBeSent); ok && !strings.HasPrefix(sent.Request.URL, "data:") {
			mu.Lock()
			defer mu.Unlock()
			requests = append(requests, sent.Request.URL)
		}
	}))
	visits := 0
	for path := range pages {
		for width, chartWidth := range map[int64]int{1200: 720, 360: 360} {
			visits++
			check(t, chromedp.Do(ctx, chromedp.EmulateViewport(width, 800), chromedp.Navigate(server.URL+path)))
			got, err := chromedp.Run(ctx, chromedp.Evaluate[seen](look))
			check(t, err)
			charts := 3 + strings.Count(pages[path], `<picture class="small">`)
			if want := (seen{Images: charts, Charts: charts, ChartWidth: chartWidth}); got != want {
				t.Errorf("%s at %d pixels: got %+v, want %+v", path, width, got, want)
			}
		}
		pdf, err := chromedp.Run(ctx, chromedp.PrintToPDF())
		check(t, err)
		if n := bytes.Count(pdf, []byte("/Type /Page\n")); n < 2 || n > 9 {
			t.Errorf("%s prints on %d pages", path, n)
		}
	}
	mu.Lock()
	defer mu.Unlock()
	if len(requests) != visits {
		t.Errorf("%d visits made these requests: %q", visits, requests)
	}
}
