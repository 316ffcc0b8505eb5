package chart

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// Bar is one amount with its words.
type Bar struct {
	Name string
	// Figure is the amount as it is printed beside the bar.
	Figure string
	Value  float64
	Tone   Tone
	// Marked puts a pointer over a column.
	Marked bool
}

// Waterfall leads from one total to another, a step to a row.
type Waterfall struct {
	From, To Bar
	Steps    []Bar
}

// levels lists the running total before the first step and after each.
func (w Waterfall) levels() []float64 {
	levels := []float64{w.From.Value}
	for i, step := range w.Steps {
		levels = append(levels, levels[i]+step.Value)
	}
	return levels
}

// origin is where the bars of the totals start: at zero, unless the steps would be too thin to see.
func (w Waterfall) origin() float64 {
	levels := w.levels()
	low, high := slices.Min(levels), slices.Max(levels)
	if low == high || low < 3*(high-low) {
		return 0
	}
	return low - (high - low)
}

// Shortened reports whether the bars of the totals are cut, which a caption should say.
func (w Waterfall) Shortened() bool { return w.origin() != 0 }

// SVG draws the waterfall.
func (w Waterfall) SVG(width Width) ([]byte, error) {
	const half, rowHeight = 0.33, 21
	s, origin, levels := newSheet(), w.origin(), w.levels()
	var names plot.ConstantTicks
	row := func(bar Bar, from, to float64) {
		y := -float64(len(names))
		names = append(names, plot.Tick{Value: y, Label: bar.Name})
		s.box(from, to, y-half, y+half, bar.Tone)
		s.label(plotter.XY{X: max(from, to), Y: y}, bar.Figure, text.XLeft, text.YCenter, vg.Point{X: 4})
	}
	for i, level := range levels {
		s.line(plotter.XY{X: level, Y: -float64(i) + half}, plotter.XY{X: level, Y: -float64(i+1) - half}, muted, 0.5)
	}
	row(w.From, origin, w.From.Value)
	for i, step := range w.Steps {
		row(step, levels[i], levels[i+1])
	}
	row(w.To, origin, w.To.Value)
	if w.Shortened() {
		slant := (slices.Min(levels) - origin) / 50
		for _, y := range []float64{0, -float64(len(levels))} {
			s.line(plotter.XY{X: origin + 7*slant, Y: y - 0.45}, plotter.XY{X: origin + 9*slant, Y: y + 0.45}, paper, 3)
		}
	}
	s.X.Tick.Marker, s.Y.Tick.Marker = plot.ConstantTicks{}, names
	s.Y.Tick.Label.Color = ink.color()
	s.Y.Min, s.Y.Max = -float64(len(levels))-0.5, 0.5
	return s.svg(width, vg.Length(rowHeight*len(names)+8))
}
