// Package advice turns a month's bill and run history into ranked actions, priced at the bill's own rates.
// The rules are in internal/analysis/advice; this is the part of it that other modules may call.
package advice

import (
	"context"

	"spend/analyze"
	"spend/internal/analysis/advice"
	"spend/internal/bill"
)

type (
	// Advice is what could be done about one month.
	Advice = advice.Advice
	// Action is one rule's advice on one resource.
	Action = advice.Action
	// Case is one pipeline, activity or meter to which a rule applies.
	Case = advice.Case
	// Spend is the part of a bill that an action concerns.
	Spend = advice.Spend
)

// Advise applies the named rules, or with no names all of them, to the question's month.
func Advise(ctx context.Context, e analyze.Engine, q analyze.Question, names ...string) (Advice, error) {
	return advice.Advise(ctx, e, q, names...)
}

// Measure returns what each spend costs in the question's month, or nil where the data cannot tell.
func Measure(ctx context.Context, e analyze.Engine, q analyze.Question, spends []Spend) ([]*bill.Money, error) {
	return advice.Measure(ctx, e, q, spends)
}

// Rules lists the rules' names.
func Rules() []string { return advice.Rules() }

// ParseRule reads a rule's name in any letter case.
func ParseRule(text string) (string, error) { return advice.ParseRule(text) }
