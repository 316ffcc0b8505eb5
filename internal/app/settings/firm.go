package settings

import (
	"encoding/hex"
	"errors"
	"image/color"
	"path/filepath"
	"strings"
)

// Firm is the [firm] table: who sends the reports.
type Firm struct {
	Name string `toml:"name"`
	// Logo is a local PNG, JPEG or SVG file.
	Logo   string `toml:"logo"`
	Colour Colour `toml:"colour"`
}

// from makes the logo's path start from dir. An address is left for the report to refuse by name.
func (f Firm) from(dir string) Firm {
	if f.Logo != "" && !filepath.IsAbs(f.Logo) && !strings.Contains(f.Logo, "://") {
		f.Logo = filepath.Join(dir, f.Logo)
	}
	return f
}

// Colour is written as on the web. Its Value is nil when it is not set.
type Colour struct{ Value *color.RGBA }

// UnmarshalText reads #rrggbb or #rgb.
func (c *Colour) UnmarshalText(text []byte) error {
	digits := strings.TrimPrefix(strings.TrimSpace(string(text)), "#")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	rgb, err := hex.DecodeString(digits)
	if err != nil || len(rgb) != 3 {
		return errors.New(`write a colour in hexadecimal, as in colour = "#1f4e79"`)
	}
	c.Value = &color.RGBA{R: rgb[0], G: rgb[1], B: rgb[2], A: 0xff}
	return nil
}
