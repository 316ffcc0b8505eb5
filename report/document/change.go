package document

import (
	"fmt"
	"slices"
	"strings"

	"spend/analyze"
	"spend/analyze/review"
	"spend/internal/bill"
	"spend/report"
	"spend/report/internal/chart"
)

// step is a part of the way from the earlier total to this one.
type step struct {
	// key is its name in JSON.
	key, name, meaning string
	amount             bill.Money
}

const coverChanged = "Reservations or savings plans paid for another share of the usage, or went unused"

// effectWords gives each effect's name, and what it means when it raised and when it lowered cost.
var effectWords = map[analyze.Effect][3]string{
	analyze.Volume: {
		"Usage", "More was used per day, counting new resources, at the earlier rates",
		"Less was used per day, counting resources that stopped, at the earlier rates",
	},
	analyze.Rate: {
		"Effective rate", "Units cost more, through prices, tiers or discounts",
		"Units cost less, through prices, tiers or discounts",
	},
	analyze.FX: {
		"Exchange rate", "Prices were converted at a worse rate", "Prices were converted at a better rate",
	},
	analyze.Commitment: {
		"Commitments", coverChanged, coverChanged,
	},
	analyze.New: {
		"New", "Kinds of item that the earlier period did not have", "Credits that the earlier period did not have",
	},
	analyze.Stopped: {"Stopped", "Credits that have ended", "Kinds of item that are no longer used"},
	analyze.Purchases: {
		"Purchases, refunds", "More was bought, or less refunded",
		"Less was bought, or more refunded: no saving on usage",
	},
	analyze.Other: {
		"Other", "Items whose quantities cannot be compared", "Items whose quantities cannot be compared",
	},
}

func (w writer) steps() (steps []step) {
	if !w.Compared {
		return nil
	}
	for _, effect := range w.Causes.List() {
		words := effectWords[effect.Effect]
		s := step{words[0], words[0], bySign(effect.Amount, words[2], words[1]), effect.Amount}
		if effect.Effect == analyze.Calendar {
			s.key, s.name, s.meaning = "Calendar", "Number of days", "The earlier daily usage, over "+w.calendar()
			if slices.ContainsFunc(w.Gaps, func(g review.Gap) bool { return g.Kind == analyze.MissingDays }) {
				s.key, s.meaning = "Calendar, gaps", "The earlier daily usage, over the days that have data"
			}
		}
		if effect.Effect == analyze.Rate {
			s.name = "Prices"
		}
		if effect.Effect == analyze.Other && w.Movers.Total.Unmeasured {
			s.meaning = "Usage or prices: the data has no quantities to tell which"
		}
		steps = append(steps, s)
	}
	const swapped, apart = "Resized, moved", "Not like for like"
	steps = append(steps,
		step{swapped, swapped, "What took the place of something else, less what that cost", w.Causes.Swapped})
	if w.Apart != nil {
		steps = append(steps, step{
			apart, apart, "Subscriptions that have data for only one of the periods", w.Apart.Change(),
		})
	}
	return slices.DeleteFunc(steps, func(s step) bool { return s.amount.IsZero() })
}

func (w writer) bridge() *section {
	steps := w.steps()
	if len(steps) == 0 {
		return nil
	}
	bar := func(name, figure string, amount bill.Money, tone chart.Tone) chart.Bar {
		return chart.Bar{Name: name, Figure: figure, Value: amount.Float(), Tone: tone}
	}
	from, to := w.Total.Previous, w.Total.Cost
	fall := chart.Waterfall{
		From: bar(w.Before.String(), w.money(from), from, chart.Plain),
		To:   bar(w.period(), w.money(to), to, w.firm.tone()),
	}
	t := report.Table{Columns: []report.Column{{Name: "Step"}, {Name: "What it means"}, {Name: "Amount", Figure: true}}}
	t.Add(w.Before.String(), "", w.money(from))
	for _, s := range steps {
		tone := chart.Rise
		if s.amount.Sign() < 0 {
			tone = chart.Fall
		}
		fall.Steps = append(fall.Steps, bar(s.name, w.signed(s.amount), s.amount, tone))
		t.Add(s.name, s.meaning, w.signed(s.amount))
	}
	t.Total = []string{w.period(), "", w.money(to)}
	caption := "Orange steps raised the cost, and green ones lowered it."
	if fall.Shortened() {
		caption += " The bars of the two totals are cut short."
	}
	description := fmt.Sprintf("Waterfall from %s %s to %s %s", w.money(from), in(w.Before), w.money(to), in(w.Period))
	return &section{title: "What changed, by cause",
		figure: &figure{name: changeChart, description: description, caption: caption, chart: fall},
		body:   []report.Block{t}}
}

// meters is the table of drivers, closed so that it adds up to the total.
func (w writer) meters() review.Breakdown {
	b := review.Breakdown{Total: w.Total}
	rows := w.Movers.Rows
	if w.Movers.Rest != nil {
		rows = append(slices.Clone(rows), *w.Movers.Rest)
	}
	for _, row := range rows {
		b.Lines = append(b.Lines, review.Line{Name: row.Label, Cost: row.Cost, Previous: row.Previous})
	}
	if w.Apart != nil {
		b.Lines = append(b.Lines, *w.Apart)
	}
	return b
}

func (w writer) drivers() *section {
	if len(w.Movers.Rows) == 0 {
		return nil
	}
	heading, intro := "Meter", "Azure bills each kind of usage on a meter of its own. "
	if !slices.Contains(w.Movers.By, bill.Meter) {
		heading, intro = "Item", "The data does not name Azure's meters, so its items are as fine as it allows. "
	}
	t := w.comparison(heading, w.meters())
	if !w.Compared {
		return &section{
			title: "Largest items", lead: intro + "These cost most.",
			body: []report.Block{t},
		}
	}
	for i, row := range w.Movers.Rows {
		t.Rows[i].Cells[len(t.Columns)-1] = report.RowGrowth(row)
	}
	s := &section{
		title: "Items that moved most", lead: strings.TrimSpace(intro),
		body: []report.Block{t},
	}
	var stories report.Items
	told := false
	for _, row := range w.Movers.Rows {
		if row.Flagged && row.Driver != nil && row.Driver.Blended {
			told = true
		} else if row.Flagged {
			stories = append(stories, report.Item{
				Lead: brief(row.Label) + ", " + w.signed(row.Change), Details: []string{w.story(row)},
			})
		}
	}
	switch {
	case told && len(stories) == 0:
		s.say("The events above explain those that moved materially.")
	case len(stories) == 0:
		s.say("None of them moved materially, once the number of days is allowed for.")
	default:
		s.say("These quantities and prices are behind the material changes%s:", when(told, " that one item can explain"))
		s.add(stories)
	}
	return s
}

// story tells a driver as top does, in full sentences where top's shorthand would puzzle a client.
func (w writer) story(row analyze.Row) string {
	if row.Driver == nil || !w.Compared {
		return ""
	}
	d := *row.Driver
	d.Resources, row.Driver = named(d.Resources), &d
	episode := w.episode(row)
	if episode != "" {
		d.Since, d.Until = nil, nil
	}
	sentences := report.Story(row, w.Currency)
	if len(d.Resources) == 1 && d.Resources[0].Change.Sub(row.Change).Abs().Float() <= row.Change.Abs().Float()/100 {
		sentences[1] = "This is in " + d.Resources[0].Name + "."
	}
	if row.Cause() == analyze.Purchases {
		sentences[0] = w.purchase(row)
	}
	return brief(strings.Join(nonEmpty(slices.Insert(sentences, 1, episode)...), " "))
}

// passed reports whether the days that stand out in a driver all lie in the earlier period.
func (w writer) passed(d analyze.Driver) bool { return d.Until != nil && *d.Until < w.Period.First }

// episode words the days that stand out, when they began in the earlier period.
func (w writer) episode(row analyze.Row) string {
	d := row.Driver
	if d.Until == nil || *d.Since >= w.Period.First || row.Cause() == analyze.Purchases {
		return ""
	}
	shape := bySign(row.Change.Sub(row.Effects.Calendar), "burst", "dip")
	switch {
	case !w.passed(*d):
		return fmt.Sprintf("Its level changed on %s, and again on %s.", d.Since.Short(), (*d.Until + 1).Short())
	case *d.Since == *d.Until:
		return fmt.Sprintf("That follows a %s on %s.", shape, d.Since.Short())
	}
	return fmt.Sprintf("That follows a %s from %s to %s.", shape, d.Since.Short(), d.Until.Short())
}

func (w writer) purchase(row analyze.Row) string {
	on := ""
	if since := row.Driver.Since; since != nil {
		on = " on " + since.Short()
	}
	switch {
	case row.Previous.IsZero():
		return bySign(row.Cost, "A refund or credit", "A purchase") + on + "."
	case row.Cost.IsZero():
		return bySign(row.Previous, "A refund or credit"+on+" did not recur.",
			"A purchase"+on+" did not recur, which is no saving on usage.")
	}
	return "This is a change in purchases and refunds, not in usage."
}

// named leaves out the resources that have only a GUID, as reservation orders do.
func named(resources []analyze.Contributor) []analyze.Contributor {
	return slices.DeleteFunc(slices.Clone(resources), func(c analyze.Contributor) bool {
		return guid.FindString(c.Name) == c.Name
	})
}
