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
func readLogo(path string) (image []byte, format string, err error) {
	if strings.Contains(path, "://") {
		return nil, "", fmt.Errorf("the logo %s is an address, and a report makes no request: save it as a file",
			blob.Redact(path))
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, "", fmt.Errorf("read the logo: %w", err)
	}
	defer file.Close()
	if image, err = io.ReadAll(io.LimitReader(file, mostLogo+1)); err != nil {
		return nil, "", fmt.Errorf("read the logo: %w", err)
	}
	switch kind := http.DetectContentType(image); {
	case len(image) > mostLogo:
		return nil, "", fmt.Errorf("the logo %s is over the limit of %d KB: save it smaller", path, mostLogo>>10)
	case kind == "image/png", kind == "image/jpeg":
		return image, strings.TrimPrefix(kind, "image/"), nil
	case isSVG(image):
		return image, "svg", nil
	}
	return nil, "", fmt.Errorf("the logo %s is not a PNG, JPEG or SVG image: save it as one", path)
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
