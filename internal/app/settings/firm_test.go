package settings

import (
	"image/color"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryClientGetsTheFirm(t *testing.T) {
	const client = "\n[clients.a]\nsources = ['exports']\n"
	path := filepath.Join("books", FileName)
	s, err := parse(path, []byte("[firm]\nname = 'Fabrikam'\nlogo = 'logo.png'\ncolour = '#0A5'"+client))
	if err != nil {
		t.Fatal(err)
	}
	if f := s.Clients[0].Firm; f.Name != "Fabrikam" || f.Logo != filepath.Join("books", "logo.png") ||
		*f.Colour.Value != (color.RGBA{G: 0xaa, B: 0x55, A: 0xff}) {
		t.Errorf("got %+v", f)
	}
	for setting, want := range map[string]string{
		"colour = 'red; x: url(y)'": ":2: write a colour in hexadecimal", "color = '#000'": "did you mean colour?",
	} {
		if _, err := parse(path, []byte("[firm]\n"+setting+client)); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
