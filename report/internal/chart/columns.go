package chart

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Columns shows amounts over time, from zero.
type Columns struct {
	Bars []Bar
	// Scale spells a value of the axis.
	Scale func(float64) string
}

// SVG draws the columns. Where names or figures would collide, it prints fewer.
func (c Columns) SVG(width Width) ([]byte, error) {
	const half, height, axisRoom, fewest = 0.36, 150, 50, 6
	s := newSheet()
	// A few columns stand in the middle of the chart, and do not grow to fill it.
	slots := float64(max(len(c.Bars), fewest))
	left := (float64(len(c.Bars))-slots)/2 - 0.5
	var low, high float64
	var widestName, widestFigure vg.Length
	for _, bar := range c.Bars {
		low, high = min(low, bar.Value), max(high, bar.Value)
		widestName = max(widestName, s.X.Tick.Label.Width(bar.Name))
		widestFigure = max(widestFigure, s.X.Tick.Label.Width(bar.Figure))
	}
	var scale, names plot.ConstantTicks
	for _, value := range gridlines(low, high) {
		scale = append(scale, plot.Tick{Value: value, Label: c.Scale(value)})
		s.line(plotter.XY{X: left, Y: value}, plotter.XY{X: left + slots, Y: value}, rule, 0.5)
	}
	room := (vg.Length(width) - axisRoom) / vg.Length(slots)
	every := int(math.Ceil(float64((widestName + 4) / room)))
	for i, bar := range c.Bars {
		x, fromEnd := float64(i), len(c.Bars)-1-i
		top := plotter.XY{X: x, Y: max(bar.Value, 0)}
		if bar.Value != 0 {
			s.box(x-half, x+half, 0, bar.Value, bar.Tone)
		}
		if fromEnd%every == 0 {
			names = append(names, plot.Tick{Value: x, Label: bar.Name})
		}
		if bar.Figure != "" && widestFigure < room {
			s.label(top, bar.Figure, text.XCenter, text.YBottom, vg.Point{Y: 3})
		}
		if bar.Marked {
			mark, err := plotter.NewScatter(plotter.XYs{{X: x, Y: top.Y + 0.06*(high-low)}})
			s.add(mark, err, func() { mark.Shape, mark.Color, mark.Radius = draw.CircleGlyph{}, Rise.color(), 2.5 })
		}
	}
	s.line(plotter.XY{X: left}, plotter.XY{X: left + slots}, muted, 0.6)
	s.X.Tick.Marker, s.Y.Tick.Marker = names, scale
	return s.svg(width, height)
}

// gridlines returns a few round values that include zero and reach past both bounds.
func gridlines(low, high float64) []float64 {
	if low == high {
		return []float64{0, 1}
	}
	power := math.Pow10(int(math.Floor(math.Log10((high - low) / 5))))
	step := power
	for _, multiple := range []float64{2, 5, 10} {
		if (high-low)/step > 5 {
			step = multiple * power
		}
	}
	var values []float64
	for n := int(math.Floor(low / step)); n <= int(math.Ceil(high/step)); n++ {
		values = append(values, float64(n)*step)
	}
	return values
}
