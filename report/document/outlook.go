package document

import (
	"fmt"

	"spend/internal/bill"
	"spend/report"
)

func (w writer) budget() *section {
	if len(w.Budgets) == 0 {
		return nil
	}
	t := table("Budget for", "Budget", "Spent", "Left", "Used")
	for _, b := range w.Budgets {
		t.Add(b.Name, w.money(b.Amount), w.money(b.Spent), w.money(b.Amount.Sub(b.Spent)), report.Percent(b.Spent, b.Amount))
	}
	return &section{title: "Budget", lead: fmt.Sprintf("Spent is the cost %s.", in(w.Period)), body: []report.Block{t}}
}

func (w writer) thirdFigure() (name, figure string) { return "", "" }
func (w writer) unusual(bill.Day) bool              { return false }
func (w writer) anomalies(*section)                 {}
func (w writer) platform() *section                 { return nil }
func (w writer) actions() *section                  { return nil }
func (w writer) followUp() *section                 { return nil }
