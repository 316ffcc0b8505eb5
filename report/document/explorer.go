package document

import (
	"strings"

	"spend/internal/analysis/explore"
	"spend/internal/bill"
	"spend/report"
)

// explorer is what explorer.js reads. Its amounts are in the currency's minor unit.
type explorer struct {
	Symbol string `json:"symbol"`
	Places int32  `json:"places"`
	// Before is empty when there is nothing to compare with. Earlier is the number of its days.
	Before  string `json:"before"`
	Period  string `json:"period"`
	Earlier int    `json:"earlier"`
	// Daily is false when the data has no days to chart.
	Daily bool   `json:"daily"`
	Doubt string `json:"doubt"`
	Root  branch `json:"root"`
}

// branch has short names, since a page holds thousands.
type branch struct {
	Name     string   `json:"n"`
	Folded   bool     `json:"f,omitempty"`
	Cost     int64    `json:"c"`
	Previous int64    `json:"p"`
	Parts    []branch `json:"k,omitempty"`
	Days     []int64  `json:"d,omitempty"`
}

func (w writer) explorer() *explorer {
	tree := w.Listings.Tree
	if tree == nil || len(tree.Parts) == 0 {
		return nil
	}
	e := &explorer{
		Symbol: strings.TrimSuffix(w.Currency.Whole(bill.Money{}), "0"), Places: w.Currency.Places(),
		Period: w.period(), Daily: !w.Monthly, Root: w.branch(tree),
		Doubt: when(w.Doubtful() || len(w.Unpriced) > 0,
			"These figures have the same doubts as the report: see its first page."),
	}
	if w.Compared {
		e.Before, e.Earlier = w.Before.String(), w.Before.Len()
	}
	return e
}

func (w writer) branch(n *explore.Node) branch {
	places := w.Currency.Places()
	minor := func(m bill.Money) int64 { return m.Round(places).Decimal().Shift(places).IntPart() }
	return branch{
		Name: clipped(n.Name) + aside(clipped(n.Where)), Folded: n.Folded, Cost: minor(n.Cost),
		Previous: minor(n.Previous), Parts: listOf(n.Parts, w.branch), Days: listOf(n.Days, minor),
	}
}

// clipped keeps both ends of a long name, so that names cannot fill the page.
func clipped(name string) string {
	const end = 50
	letters := []rune(report.Plain(name))
	if len(letters) <= 2*end {
		return string(letters)
	}
	return string(letters[:end]) + "…" + string(letters[len(letters)-end:])
}
