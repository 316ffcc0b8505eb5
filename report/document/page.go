package document

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"spend/analyze/review"
)

// dialect reads Markdown with tables and without HTML, so a tag in the notes or the template shows as it was typed.
func dialect(figures []figure) goldmark.Markdown {
	textOnly := parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewParagraphParser(), 1000)),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(parser.NewEmphasisParser(), 500)),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...))
	return goldmark.New(goldmark.WithParser(textOnly),
		goldmark.WithExtensions(extension.Strikethrough,
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(pageRenderer(figures), 0))))
}

// leavesCodeOpen reports whether whatever follows a text would be taken for code.
func leavesCodeOpen(markdown string) bool {
	last := dialect(nil).Parser().Parse(text.NewReader([]byte(markdown + "\n\n# next"))).LastChild()
	return last.Kind() != ast.KindHeading
}

// page turns the report's Markdown into one HTML file that needs no other.
func page(r *review.Review, design Design, markdown []byte, figures []figure) ([]byte, error) {
	var body, out bytes.Buffer
	if err := dialect(figures).Convert(markdown, &body); err != nil {
		return nil, err
	}
	frame, err := template.ParseFS(files, "page.html", "page.css")
	if err != nil {
		return nil, err
	}
	script, _ := files.ReadFile("explorer.js") // it is embedded
	// The page's policy lets this script run and no other. A browser hashes it with plain line ends.
	script = bytes.ReplaceAll(script, []byte("\r"), nil)
	digest := sha256.Sum256(script)
	err = frame.Execute(&out, struct {
		Title, Digest string
		Colours       template.CSS
		Body          template.HTML
		Script        template.JS
		Explorer      *explorer
	}{
		title(r, design), base64.StdEncoding.EncodeToString(digest[:]), template.CSS(design.Firm.colours()),
		template.HTML(body.String()), template.JS(script), writer{Review: r}.explorer(),
	})
	return out.Bytes(), err
}

// pageRenderer writes images and tables, and leaves the rest of the page to goldmark.
type pageRenderer []figure

func (r pageRenderer) RegisterFuncs(register renderer.NodeRendererFuncRegisterer) {
	register.Register(ast.KindImage, r.image)
	register.Register(tables.KindTable, r.table)
}

// image embeds a chart in both of its widths. Any other file would be a request, so its description stands for it.
func (r pageRenderer) image(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	destination := string(node.(*ast.Image).Destination)
	for _, f := range r {
		if f.path == destination {
			_, err := w.WriteString(f.markup())
			return ast.WalkSkipChildren, err
		}
	}
	if strings.HasPrefix(destination, "data:image/") {
		_, err := fmt.Fprintf(w, `<img src="%s" alt="%s">`, template.HTMLEscapeString(destination),
			util.EscapeHTML(plainText(node, source)))
		return ast.WalkSkipChildren, err
	}
	return ast.WalkContinue, nil
}

func plainText(node ast.Node, source []byte) (all []byte) {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if part, ok := child.(*ast.Text); ok {
			all = append(all, part.Value(source)...)
		}
	}
	return all
}

func (f *figure) markup() string {
	image := fmt.Sprintf(`src="%s" alt="%s"`, f.dataURL(f.wide), template.HTMLEscapeString(f.description))
	switch {
	case f.name == logoImage:
		return `<img class="logo" ` + image + `>`
	case f.small:
		return `<picture class="small"><img ` + image + `></picture>`
	}
	return fmt.Sprintf(`<picture><source media="screen and (max-width: 560px)" srcset="%s"><img %s></picture>`,
		f.dataURL(f.narrow), image)
}

// table wraps a table so that it scrolls on its own where the screen is too narrow for it.
func (pageRenderer) table(w util.BufWriter, _ []byte, _ ast.Node, entering bool) (ast.WalkStatus, error) {
	markup := "</table></div>\n"
	if entering {
		markup = "<div class=\"table\"><table>\n"
	}
	_, err := w.WriteString(markup)
	return ast.WalkContinue, err
}
