package reportdir

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"spend/internal/testkit"
)

func TestAReaderLooksAroundByKeyboardOnAPhone(t *testing.T) {
	ctx := browser(t)
	small, odd := machine("vm-small", "D2", "1"), line{Meter: "</script>" + hostile}
	s := testkit.Store(t, between("2022-03-01", "2022-04-30", small, odd),
		between("2022-04-21", "2022-04-30", machine("vm-large", "D8", "4")))
	page := write(t, s, april, Options{})["2022-04.html"]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, page)
	}))
	defer server.Close()
	read := func(expression string) string {
		t.Helper()
		text, err := chromedp.Run(ctx, chromedp.Evaluate[string](expression))
		check(t, err)
		return text
	}
	after := func(keys string, phrases ...string) {
		t.Helper()
		check(t, chromedp.Do(ctx, chromedp.KeyEvent(keys)))
		says(t, read(`explore.innerText.replace(/\s+/g, " ") + " " + explore.querySelectorAll("img, i.now").length +
			" bars" + [document.documentElement, explore.querySelector(".table")].map(e => e.scrollWidth > e.clientWidth)`),
			append(phrases, "barsfalse,false")...)
	}
	check(t, chromedp.Do(ctx, chromedp.EmulateViewport(360, 800), chromedp.Navigate(server.URL)))
	after(kb.Tab+kb.Enter, "$1,710.00 in April 2022, against $775.00 in March 2022 (+$935.00)",
		"Virtual Machines $744.00 $1,680.00 +$936.00", "The highest day cost $121.00", " 31 bars")
	after(kb.Tab+kb.Tab+kb.Enter, "Resource group", "rg-data $744.00 $1,680.00", "!Data Factory")
	after(kb.Tab+kb.Enter, "vm-large $0.00 $960.00 +$960.00 vm-small $744.00 $720.00 -$24.00")
	after(kb.Tab+kb.Enter, "Meter", "D8 $0.00 $960.00", "The highest day cost $96.00", "!vm-small")
	after(kb.Escape, "vm-small")
	read(`document.getElementById("explore-search").focus(), ""`)
	after("FACTORY onerror", "1 found", "</script>"+hostile, "$31.00 $30.00 -$1.00", " 31 bars")
	after("x", "0 found")

	_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	check(t, err)
	says(t, read("document.body.innerText"), "What we paid", "!Look around")
}
