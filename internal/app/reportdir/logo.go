package reportdir

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"spend/internal/blob"
)

// mostLogo leaves the page room for its figures.
const mostLogo = 256 << 10

// readLogo goes by what the file holds, whatever it is called.
func readLogo(path string) (content, format string, err error) {
	if strings.Contains(path, "://") {
		return "", "", fmt.Errorf("the logo %s is an address, and a report makes no request: save it as a file",
			blob.Redact(path))
	}
	file, err := os.Open(path)
	if err != nil {
		return "", "", fmt.Errorf("read the logo: %w", err)
	}
	defer file.Close()
	image, err := io.ReadAll(io.LimitReader(file, mostLogo+1))
	if err != nil {
		return "", "", fmt.Errorf("read the logo: %w", err)
	}
	switch kind := http.DetectContentType(image); {
	case len(image) > mostLogo:
		return "", "", fmt.Errorf("the logo %s is over the limit of %d KB: save it smaller", path, mostLogo>>10)
	case kind == "image/png", kind == "image/jpeg":
		return string(image), strings.TrimPrefix(kind, "image/"), nil
	case isSVG(image):
		return string(image), "svg", nil
	}
	return "", "", fmt.Errorf("the logo %s is not a PNG, JPEG or SVG image: save it as one", path)
}

func isSVG(image []byte) bool {
	decoder := xml.NewDecoder(bytes.NewReader(image))
	// Drawing programs declare entities of their own, and encodings in which the tags are ASCII.
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	for {
		token, err := decoder.Token()
		if root, found := token.(xml.StartElement); found || err != nil {
			return root.Name.Local == "svg"
		}
	}
}
