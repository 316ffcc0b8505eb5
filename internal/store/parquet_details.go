package store

import (
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/parquet"
)

// details writes a column for each bill.Detail.
func (c *columnWriter) details(groups []*group) {
	texts, rest := make([]parquet.ByteArray, len(groups)), make([]string, len(groups))
	for i, g := range groups {
		rest[i] = g.series.kind.Details
	}
	for range detailColumns {
		for i := range groups {
			var text string
			text, rest[i], _ = strings.Cut(rest[i], "\x00")
			texts[i] = readOnly(text)
		}
		writeColumn(c, texts, levels{})
	}
}

// writeListCosts gives an empty list to a series with no list cost, and a null to a line that alone has none.
func (l *Loader) writeListCosts(c *columnWriter, groups []*group) {
	const present = 2 // the definition level of a list's member that is not null
	amounts := c.lines.costs[:0]
	var lists levels
	for _, g := range groups {
		if !slices.ContainsFunc(g.lines, func(at int32) bool { return l.line(at).Listed }) {
			lists.add(0)
			continue
		}
		start := len(lists.definition)
		lists.add(len(g.lines))
		for i, at := range g.lines {
			if line := l.line(at); line.Listed {
				amounts, lists.definition[start+i] = append(amounts, line.ListCost), present
			}
		}
	}
	c.amounts(amounts, lists)
}

// writeInfos writes additional_info once for a series whose lines agree on it, and else for each line.
func (l *Loader) writeInfos(c *columnWriter, groups []*group) {
	shared := make([]parquet.ByteArray, len(groups))
	var own []parquet.ByteArray
	var lists levels
	for i, g := range groups {
		if !g.varied {
			shared[i] = readOnly(l.infos[g.info])
			lists.add(0)
			continue
		}
		lists.add(len(g.lines))
		for _, at := range g.lines {
			own = append(own, readOnly(l.infos[l.line(at).Info]))
		}
	}
	writeColumn(c, shared, levels{})
	writeColumn(c, own, lists)
}
