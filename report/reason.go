package report

import (
	"fmt"
	"strings"

	"spend/analyze"
	"spend/internal/bill"
	"spend/internal/words"
)

// effectWords gives each effect's name, and what to say when it raised and when it lowered cost.
var effectWords = map[analyze.Effect][3]string{
	analyze.Calendar:   {"calendar", "calendar", "calendar"},
	analyze.Volume:     {"volume", "more usage", "less usage"},
	analyze.Rate:       {"effective rate", "higher rate", "lower rate"},
	analyze.FX:         {"exchange rate", "exchange rate", "exchange rate"},
	analyze.Commitment: {"commitments", "commitments", "commitments"},
	analyze.New:        {"new", "new", "new credit"},
	analyze.Stopped:    {"stopped", "credit ended", "stopped"},
	analyze.Purchases:  {"purchases and refunds", "purchase", "one-off"},
	analyze.Other:      {"other", "not comparable", "not comparable"},
}

// EffectName names an effect for people.
func EffectName(e analyze.Effect) string { return effectWords[e][0] }

// Reason says in a word or two why a row moved.
func Reason(row analyze.Row) string {
	main := row.Effects.Main(row.Flagged)
	switch {
	case row.MostlyAbsent() && row.Absent.Sign() < 0:
		return "export missing?"
	case row.MostlyAbsent():
		return "new subscription"
	case main.Effect == analyze.Purchases && row.Cost.Sign() < 0:
		return "refund"
	case main.Effect == analyze.Other && row.Unmeasured && main.Amount.Sign() < 0:
		return "lower cost"
	case main.Effect == analyze.Other && row.Unmeasured:
		return "higher cost"
	case main.Amount.Sign() < 0:
		return effectWords[main.Effect][2]
	}
	return effectWords[main.Effect][1]
}

// Story explains a flagged row in sentences: what moved and since when, and then where.
func Story(row analyze.Row, c bill.Currency) []string {
	d := row.Driver
	if d.Effects != nil { // the quantities are one meter's, and so must the cause be
		row.Effects = *d.Effects
	}
	what := Capital(cause(row)) + when(row)
	if d.Usage != nil {
		what += ": " + usage(*d.Usage, c)
	}
	if row.Key.Part(bill.Meter).Dimension == "" && d.Meter != row.Label {
		what = fmt.Sprintf("Led by %s, %s. %s", d.Meter, Signed(c.Format(d.Change)), what)
	}
	if row.Cause() == analyze.Other && row.Unmeasured {
		what += "; the data has no quantities to tell usage from price"
	}
	story := []string{what + "."}
	if len(d.Resources) > 0 && row.Key.Part(bill.Resource).Dimension == "" {
		story = append(story, whereMoved(d, c))
	}
	if len(d.Pipelines) > 0 {
		story = append(story, pipelinesBehind(d.Pipelines, d.MorePipelines, c))
	}
	return story
}

func cause(row analyze.Row) string {
	switch reason := why(row); reason {
	case "export missing?":
		return "its subscription is absent from this period, which is no saving unless it was closed"
	case "new subscription":
		return "its subscription is absent from the earlier period"
	case "one-off":
		return "a purchase or refund, not a saving on usage"
	case "commitments":
		return "cover by reservations or savings plans moved"
	case "higher rate", "lower rate":
		return strings.Replace(reason, "rate", "effective rate", 1)
	case "not comparable":
		return "its quantities cannot be compared"
	default:
		return reason
	}
}

func when(row analyze.Row) string {
	switch d := row.Driver; {
	case d.Gradual:
		return ", little by little"
	case d.Since == nil:
		return ""
	case row.Cause() == analyze.Purchases, d.Until != nil && *d.Until == *d.Since:
		return ", on " + d.Since.Short()
	case d.Until != nil && row.Change.Sign() < 0:
		return fmt.Sprintf("; %s to %s stood out", d.Since.Short(), d.Until.Short())
	case d.Until != nil:
		return fmt.Sprintf(" from %s to %s", d.Since.Short(), d.Until.Short())
	default:
		return " since " + d.Since.Short()
	}
}

func usage(u analyze.Usage, c bill.Currency) string {
	now, before := Amount(u.Quantity.Decimal), Amount(u.PreviousQuantity.Decimal)
	rate, previous := c.Rate(u.Rate), c.Rate(u.PreviousRate)
	switch {
	case !u.PreviousQuantity.IsPositive():
		return fmt.Sprintf("%s %s at %s", now, u.Unit, rate)
	case !u.Quantity.IsPositive():
		return fmt.Sprintf("it was %s %s at %s", before, u.Unit, previous)
	case rate == previous:
		return fmt.Sprintf("from %s to %s %s, both at %s", before, now, u.Unit, rate)
	}
	return fmt.Sprintf("from %s %s at %s to %s at %s", before, u.Unit, previous, now, rate)
}

func whereMoved(d *analyze.Driver, c bill.Currency) string {
	var names []string
	for _, one := range d.Resources {
		names = append(names, one.Name+" ("+Signed(c.Format(one.Change))+")")
	}
	// Its amount would repeat the row's, but for a cent that rounding may have moved.
	if first := d.Resources[0]; len(names) == 1 && first.Change.Sub(d.Change).Round(c.Places()).IsZero() {
		return "All in " + first.Name + "."
	}
	var named bill.Money
	for _, one := range d.Resources {
		named = named.Add(one.Change)
	}
	if named.Abs().Float() < d.Change.Abs().Float()/2 {
		return "Spread over many resources, led by " + words.And(names) + "."
	}
	return "In " + words.And(names) + "."
}

func pipelinesBehind(pipelines []analyze.PipelinePart, more int, c bill.Currency) string {
	lead := "Pipelines: "
	var names []string
	for _, p := range pipelines {
		amount := c.Format(p.Cost)
		if p.Change == nil {
			lead = "Its costliest pipelines, where known: "
		} else {
			amount = Signed(c.Format(*p.Change))
		}
		if p.Estimate {
			amount += ", an estimate"
		}
		names = append(names, p.Name+" ("+amount+")")
	}
	if more > 0 {
		names = append(names, fmt.Sprint(more, " more"))
	}
	return lead + words.And(names) + "."
}
