package report

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
)

// The reader here is as trusting as any that a client might use: HTML passes, and bare addresses become links.
func TestEscapedTextStaysTextWhereverItStands(t *testing.T) {
	reader := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	places := []struct{ markdown, html string }{
		{"%s", "<p>%s</p>"},
		{"# %s", "<h1>%s</h1>"},
		{"- %s", "<li>%s</li>"},
		{"before\n%s", "<p>before\n%s</p>"},
		{"a **%s** b", "<strong>%s</strong>"},
		{"| a | b |\n|---|---|\n| %s | end |", "<td>%s</td>\n<td>end</td>"},
	}
	pieces := append(strings.Split("\\`*_~|[]()<>!#&;:-+=.\"' \n\t1aé", ""),
		"<script>", "<!--", "&amp;", "&#60;", "http://a.example", "www.a.example", "a@b.example", "](javascript:x)",
		"1. ", "```", "\u202e")
	random := rand.New(rand.NewPCG(1, 2))
	for range 4000 {
		var text string
		for range 1 + random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		if Plain(text) == "" {
			continue
		}
		for _, place := range places {
			var out bytes.Buffer
			if err := reader.Convert(fmt.Appendf(nil, place.markdown, Escape(text)), &out); err != nil {
				t.Fatal(err)
			}
			want := fmt.Sprintf(place.html, util.EscapeHTML([]byte(Plain(text))))
			if !strings.Contains(out.String(), want) {
				t.Fatalf("%q, escaped as %q, in %q gave\n%s", text, Escape(text), place.markdown, &out)
			}
		}
	}
}

func TestOrdinaryNamesAndFiguresNeedNoEscapes(t *testing.T) {
	for _, text := range []string{"pl_copy_orders", "R&D", "-$1,234.50 (+3.2%)", "adf-main", "1.5 TB", "C#", "日本_東"} {
		if got := Escape(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}
