package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"

	"spend/internal/receipt"
	"spend/internal/words"
)

// Publication shows which files of a lake were written or removed.
func Publication(p receipt.Publication) Result {
	result := Result{
		Value: p, Records: [][]string{{"client", "change", "table", "basis", "month", "rows", "bytes", "path"}},
	}
	files := Table{Columns: slices.Concat(texts("Change", "Table", "Basis", "Month"), figures("Rows", "Size"))}
	for _, f := range p.Written {
		files.Add("written", f.Table, string(f.Basis), f.Month.String(), words.Grouped(strconv.Itoa(f.Rows)),
			humanize.Bytes(uint64(f.Bytes)))
		result.Records = append(result.Records, []string{
			p.Client, "written", f.Table, string(f.Basis), f.Month.String(), strconv.Itoa(f.Rows),
			fmt.Sprint(f.Bytes), f.Path,
		})
	}
	for _, f := range p.Removed {
		files.Add("removed", f.Table, string(f.Basis), f.Month.String(), "", "")
		result.Records = append(result.Records,
			[]string{p.Client, "removed", f.Table, string(f.Basis), f.Month.String(), "", "", f.Path})
	}
	result.Page = []Block{Paragraph(fmt.Sprintf("Client %s in %s: %s written, %d removed and %d unchanged.",
		p.Client, p.Target, words.Count(len(p.Written), "file"), len(p.Removed), p.Unchanged))}
	if len(files.Rows) > 0 {
		result.Page = append(result.Page, files)
	}
	if p.Registered != "" {
		result.Page = append(result.Page, Paragraph("The tables are registered in "+p.Registered+"."))
	}
	return result
}
