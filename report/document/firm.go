package document

import (
	"cmp"
	"fmt"
	"image/color"

	"spend/report"
	"spend/report/internal/chart"
)

// Firm is who sends the report. All of it may be left out.
type Firm struct {
	Name string
	// Logo holds an image's bytes, and LogoFormat says whether that is "png", "jpeg" or "svg".
	Logo       string
	LogoFormat string
	Colour     *color.RGBA
}

var mediaTypes = map[string]string{"png": "image/png", "jpeg": "image/jpeg", "svg": "image/svg+xml"}

// logo is shown only as an image, in which a browser runs no script and makes no request.
func (f Firm) logo() *figure {
	if f.Logo == "" || mediaTypes[f.LogoFormat] == "" {
		return nil
	}
	return &figure{
		name: logoImage, description: cmp.Or(report.Plain(f.Name), "Logo"), format: f.LogoFormat, wide: []byte(f.Logo),
	}
}

// tone is the firm's colour as it gave it, for rules and bars.
func (f Firm) tone() chart.Tone {
	if c := f.Colour; c != nil {
		return chart.Tone(c.R)<<16 | chart.Tone(c.G)<<8 | chart.Tone(c.B)
	}
	return chart.Strong
}

// colours gives the page's: text takes a shade of the firm's that can be read on white.
func (f Firm) colours() string {
	const lightest = 100 // of 255
	tone := f.tone()
	r, g, b := float64(tone>>16), float64(tone>>8&0xff), float64(tone&0xff)
	shade := min(1, lightest/max(1, 0.299*r+0.587*g+0.114*b))
	return fmt.Sprintf("--brand: #%06x; --accent: #%02x%02x%02x", uint32(tone), int(r*shade), int(g*shade),
		int(b*shade))
}
