package document
import "embed"
//go:embed page.html page.css
var files embed.FS
type figure struct{ path, description string; wide, narrow []byte }
