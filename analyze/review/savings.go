package review

import (
	"context"
	"slices"

	"spend/internal/analysis/savings"
)

// savings follows the changes made by the month's end. They are about the whole bill, so a filtered report has none.
func (g gatherer) savings(ctx context.Context) error {
	if len(g.question.Changes) == 0 || len(g.question.Where) > 0 {
		return nil
	}
	record, err := savings.Follow(ctx, g.engine, g.question)
	g.passOn(record.Warnings)
	record.Savings = slices.DeleteFunc(record.Savings, func(s savings.Saving) bool { return s.Date > record.AsOf })
	if len(record.Savings) > 0 {
		g.Savings = &record
	}
	return err
}
