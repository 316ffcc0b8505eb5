package chart

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func texts(t *testing.T, c Chart, width Width) []string {
	t.Helper()
	svg, err := c.SVG(width)
	if err != nil {
		t.Fatal(err)
	}
	var drawing struct {
		Texts []string `xml:"g>text"`
	}
	if err := xml.Unmarshal(svg, &drawing); err != nil || strings.Contains(string(svg), "NaN") {
		t.Fatalf("%v in\n%s", err, svg)
	}
	return drawing.Texts
}

func TestWordsAreRealText(t *testing.T) {
	const name = `<script>alert("a & b")</script>`
	got := texts(t, Waterfall{From: Bar{Name: name, Figure: "€5", Value: 5}, To: Bar{Name: "April", Value: 5}}, Wide)
	if !slices.Contains(got, name) || !slices.Contains(got, "€5") {
		t.Errorf("texts: %q", got)
	}
}

func TestOddAmountsStillDraw(t *testing.T) {
	for _, values := range [][]float64{{0, 0}, {-5, -2}, {-5, 7}, {1e-9, 2e-9}, {9e13, 9e13 + 1}} {
		from, to := Bar{Name: "from", Value: values[0]}, Bar{Name: "to", Value: values[1]}
		for _, c := range []Chart{
			Waterfall{From: from, To: to, Steps: []Bar{{Value: to.Value - from.Value}}},
			Columns{Bars: []Bar{from, to}, Scale: func(v float64) string { return fmt.Sprintf("%.2g", v) }},
		} {
			if got := texts(t, c, Narrow); !slices.Contains(got, "to") {
				t.Errorf("%T of %v: %q", c, values, got)
			}
		}
	}
}

func TestTotalsAreCutOnlyWhereStepsWouldBeThin(t *testing.T) {
	for step, want := range map[float64]bool{10: true, -10: true, 500: false, -900: false, 0: false} {
		w := Waterfall{From: Bar{Value: 1000}, To: Bar{Value: 1000 + step}, Steps: []Bar{{Value: step}}}
		if w.Shortened() != want {
			t.Errorf("a step of %v: shortened is %v", step, !want)
		}
	}
}

func TestGridlinesAreRoundAndHoldTheData(t *testing.T) {
	if got, want := gridlines(-120, 730), []float64{-200, 0, 200, 400, 600, 800}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
