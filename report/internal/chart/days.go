package chart

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// Days is a small chart of daily amounts, with one day marked and named.
type Days struct {
	Bars []Bar
	// Scale spells a value of the axis.
	Scale func(float64) string
}

// SVG draws it narrow at any width, so that two fit side by side.
func (d Days) SVG(Width) ([]byte, error) {
	const half, height = 0.4, 100
	s := newSheet()
	var low, high float64
	for _, bar := range d.Bars {
		low, high = min(low, bar.Value), max(high, bar.Value)
	}
	last, grid := len(d.Bars)-1, gridlines(low, high)
	right, top := float64(last)+0.5, grid[len(grid)-1]
	var scale plot.ConstantTicks
	for _, value := range grid {
		if value == 0 || value == top || value == grid[0] {
			scale = append(scale, plot.Tick{Value: value, Label: d.Scale(value)})
			s.line(plotter.XY{X: -0.5, Y: value}, plotter.XY{X: right, Y: value}, rule, 0.5)
		}
	}
	for i, bar := range d.Bars {
		x := float64(i)
		if bar.Value != 0 {
			s.box(x-half, x+half, 0, bar.Value, bar.Tone)
		}
		if bar.Marked {
			s.line(plotter.XY{X: x}, plotter.XY{X: x, Y: top}, Rise, 0.8)
			s.label(plotter.XY{X: x, Y: top}, bar.Name, text.XCenter, text.YBottom, vg.Point{Y: 2})
		}
	}
	s.line(plotter.XY{X: -0.5}, plotter.XY{X: right}, muted, 0.6)
	s.X.Tick.Marker = plot.ConstantTicks{{Label: d.Bars[0].Name}, {Value: float64(last), Label: d.Bars[last].Name}}
	s.Y.Tick.Marker = scale
	return s.svg(Narrow, height)
}
