// Package chart draws the client report's figures as SVG. It knows nothing of bills: labels arrive spelt.
package chart

import (
	"bytes"
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Width is what a chart is laid out for. A wide chart shrunk to a phone could not be read.
type Width vg.Length

// The two layouts, in points.
const (
	Wide   Width = 540
	Narrow Width = 270
)

// Tone is what a bar's colour means.
type Tone uint32

// Rises and falls are orange and teal, which people who confuse red with green can tell apart.
const (
	Strong Tone = 0x1f4e79
	Plain  Tone = 0x7fa3c7
	Pale   Tone = 0xc9d6e3
	Rise   Tone = 0xc8551b
	Fall   Tone = 0x1d8a7a

	ink   Tone = 0x1d2733
	muted Tone = 0x5b6773
	rule  Tone = 0xe1e6eb
	paper Tone = 0xffffff
)

func (t Tone) color() color.Color {
	return color.RGBA{R: uint8(t >> 16), G: uint8(t >> 8), B: uint8(t), A: 0xff}
}

// Chart is a figure that can be laid out for either width.
type Chart interface {
	SVG(Width) ([]byte, error)
}

// sheet is a plot that keeps its first error, so that drawing reads as a list of marks.
type sheet struct {
	*plot.Plot
	err error
}

func newSheet() *sheet {
	p := plot.New()
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Width, axis.Tick.Width, axis.Tick.Length, axis.Padding = 0, 0, 0, 4
		axis.Tick.Label.Font, axis.Tick.Label.Color = sans(), muted.color()
	}
	return &sheet{Plot: p}
}

func sans() font.Font { return font.Font{Typeface: "Liberation", Variant: "Sans", Size: 9} }

func (s *sheet) add(mark plot.Plotter, err error, style func()) {
	if err != nil {
		s.err = err
		return
	}
	style()
	s.Add(mark)
}

func (s *sheet) box(x0, x1, y0, y1 float64, tone Tone) {
	box, err := plotter.NewPolygon(plotter.XYs{{X: x0, Y: y0}, {X: x1, Y: y0}, {X: x1, Y: y1}, {X: x0, Y: y1}})
	s.add(box, err, func() { box.Color, box.Width = tone.color(), 0 })
}

func (s *sheet) line(from, to plotter.XY, tone Tone, width vg.Length) {
	line, err := plotter.NewLine(plotter.XYs{from, to})
	s.add(line, err, func() { line.Color, line.Width = tone.color(), width })
}

func (s *sheet) label(at plotter.XY, words string, x text.XAlignment, y text.YAlignment, offset vg.Point) {
	labels, err := plotter.NewLabels(plotter.XYLabels{XYs: plotter.XYs{at}, Labels: []string{words}})
	s.add(labels, err, func() {
		style := &labels.TextStyle[0]
		style.Font, style.Color, style.XAlign, style.YAlign = sans(), ink.color(), x, y
		labels.Offset = offset
	})
}

func (s *sheet) svg(width Width, height vg.Length) ([]byte, error) {
	if s.err != nil {
		return nil, s.err
	}
	canvas := vgsvg.New(vg.Length(width), height)
	whole := draw.New(canvas)
	whole.SetColor(paper.color())
	whole.Fill(whole.Path())
	s.Draw(draw.Crop(whole, 2, -2, 2, -2))
	var out bytes.Buffer
	_, err := canvas.WriteTo(&out)
	// The library names only the font that it measured with. Arial and Helvetica have the same widths.
	return bytes.ReplaceAll(out.Bytes(),
		[]byte("font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal"),
		[]byte("font-family:Arial,Helvetica,Liberation Sans,sans-serif")), err
}
