package document

import (
	"cmp"
	"strconv"

	"spend/analyze"
	"spend/analyze/review"
	"spend/internal/analysis/advice"
	"spend/internal/analysis/allocation"
	"spend/internal/analysis/commitments"
	"spend/internal/analysis/horizon"
	"spend/internal/analysis/savings"
	"spend/internal/bill"
	"spend/report"
)

// lineJSON's earlier figures are null when there is nothing to compare with.
type lineJSON struct {
	Name     string      `json:"name,omitempty"`
	Cost     bill.Money  `json:"cost"`
	Previous *bill.Money `json:"previous"`
	Change   *bill.Money `json:"change"`
}

type stepJSON struct {
	Name   string     `json:"name"`
	Amount bill.Money `json:"amount"`
}

type correctionJSON struct {
	Month    bill.Month `json:"month"`
	Basis    bill.Basis `json:"basis"`
	Reported bill.Money `json:"reported"`
	Cost     bill.Money `json:"cost"`
	Change   bill.Money `json:"change"`
}

type forecastJSON struct {
	Month    bill.Month `json:"month"`
	Forecast bill.Money `json:"forecast"`
	Low      bill.Money `json:"low"`
	High     bill.Money `json:"high"`
}

type platformJSON struct {
	lineJSON
	Families []lineJSON `json:"families"`
	// Pipelines ends with the lines that close it: the other pipelines, and what is unattributed.
	Pipelines    []lineJSON        `json:"pipelines"`
	Unattributed bill.Money        `json:"unattributed"`
	Reasons      []review.Untraced `json:"unattributed_reasons"`
}

// reportJSON holds the figures as the report prints them, in the currency's own decimals.
type reportJSON struct {
	Client string      `json:"client"`
	Month  bill.Month  `json:"month"`
	Vs     *bill.Month `json:"vs"`
	analyze.Heading
	Period         *bill.Period `json:"period"`
	PreviousPeriod *bill.Period `json:"previous_period"`
	Complete       bool         `json:"complete"`
	State          bill.State   `json:"state"`
	AsOf           bill.Day     `json:"as_of"`
	lineJSON
	Summary       string                 `json:"summary"`
	Events        []analyze.Event        `json:"events"`
	Remainder     *bill.Money            `json:"remainder"`
	Corrections   []correctionJSON       `json:"corrections"`
	Gaps          []string               `json:"gaps"`
	Bridge        []stepJSON             `json:"bridge"`
	Drivers       []lineJSON             `json:"drivers"`
	Services      []lineJSON             `json:"services"`
	Subscriptions []lineJSON             `json:"subscriptions"`
	Tag           string                 `json:"tag"`
	Owners        []lineJSON             `json:"owners"`
	Untagged      *bill.Money            `json:"untagged"`
	Teams         *allocation.Allocation `json:"teams"`
	Months        []review.Point         `json:"months"`
	Days          []review.Point         `json:"days"`
	Commitments   *review.Commitments    `json:"commitments"`
	Holdings      *commitments.Holdings  `json:"all_commitments"`
	Anomalies     []analyze.Anomaly      `json:"anomalies"`
	Forecast      *forecastJSON          `json:"forecast"`
	Next          *horizon.Month         `json:"next_month"`
	Year          *horizon.Year          `json:"year"`
	Budgets       []review.Position      `json:"budgets"`
	Platform      *platformJSON          `json:"platform"`
	Actions       []advice.Action        `json:"actions"`
	FollowUp      *review.FollowUp       `json:"follow_up"`
	Savings       *savings.Record        `json:"savings"`
	Invoice       *review.Invoice        `json:"invoice"`
	Sources       []review.Source        `json:"sources"`
}

func value(r *review.Review, design Design) reportJSON {
	w := writer{Review: r}
	v := reportJSON{
		Client: design.Client, Month: r.Month, Heading: r.Heading, Complete: r.State != bill.Open, State: r.State,
		AsOf:     r.AsOf,
		lineJSON: w.line(review.Line{Cost: r.Total.Cost, Previous: r.Total.Previous}), Summary: w.summaryText(),
		Events: neverNull(r.Happened.Events),
		Gaps:   listOf(r.Gaps, w.gap), Drivers: listOf(w.meters().Lines, w.line),
		Services: listOf(r.Services.Lines, w.line), Subscriptions: listOf(r.Subscriptions.Lines, w.line),
		Owners: []lineJSON{}, Teams: r.Teams,
		Months: neverNull(r.Months), Days: neverNull(r.Days), Commitments: r.Commitments, Invoice: r.Invoice,
		Sources:   neverNull(r.Sources),
		Anomalies: []analyze.Anomaly{}, Budgets: neverNull(r.Budgets), Platform: w.platformValue(),
		Actions: neverNull(r.Actions), FollowUp: r.FollowUp, Holdings: r.Holdings, Savings: r.Savings,
		Next: r.Next, Year: r.Year,
		Bridge: listOf(w.steps(), func(s step) stepJSON { return stepJSON{s.key, s.amount} }),
		Corrections: listOf(r.Corrections, func(c review.Correction) correctionJSON {
			return correctionJSON{c.Now.Month, c.Now.Basis, c.Stated.Cost, c.Now.Cost, c.Change()}
		}),
	}
	if r.Period.Len() > 0 {
		v.Period = &r.Period
	}
	if r.Compared {
		v.Vs, v.PreviousPeriod, v.Remainder = new(r.Month-1), &r.Before, new(r.Happened.Remainder())
	}
	if r.Anomalies != nil {
		v.Anomalies = r.Anomalies.Anomalies
	}
	if p := r.Forecast; p != nil {
		v.Forecast = &forecastJSON{p.Month, p.Forecast, p.Low, p.High}
	}
	if o := r.Ownership; o != nil {
		v.Tag, v.Owners, v.Untagged = o.Tag, listOf(o.Lines, w.onTeamsBasis().line), &o.Untagged
	}
	return v
}

func (w writer) platformValue() *platformJSON {
	if w.Platform == nil {
		return nil
	}
	families, p := w.Platform.Families, *cmp.Or(w.Platform.Pipelines, &review.Pipelines{})
	families.Total.Name = ""
	return &platformJSON{w.line(families.Total), listOf(families.Lines, w.line),
		listOf(pipelineLines(p), func(l review.Line) lineJSON {
			return lineValue(l, p.Compared)
		}), p.Unattributed.Cost, neverNull(p.Reasons)}
}

func (w writer) line(l review.Line) lineJSON { return lineValue(l, w.Compared) }

func lineValue(l review.Line, compared bool) lineJSON {
	if !compared {
		return lineJSON{Name: l.Name, Cost: l.Cost}
	}
	return lineJSON{l.Name, l.Cost, &l.Previous, new(l.Change())}
}

func listOf[From, To any](all []From, convert func(From) To) []To {
	list := make([]To, len(all))
	for i, one := range all {
		list[i] = convert(one)
	}
	return list
}

func neverNull[T any](all []T) []T { return append([]T{}, all...) }

// records holds the report's breakdowns. Each adds up to the total, but for the two of the data platform.
func records(r *review.Review) [][]string {
	v := value(r, Design{})
	all := [][]string{
		{"month", "from", "to", "complete", "currency", "basis", "table", "name", "cost", "previous", "change"},
	}
	if v.Period == nil {
		return all
	}
	datum := func(m *bill.Money) string {
		if m == nil {
			return ""
		}
		return m.String()
	}
	add := func(table string, lines []lineJSON) {
		of := r
		if table == "owners" {
			of = writer{Review: r}.onTeamsBasis().Review
		}
		for _, l := range lines {
			all = append(all, []string{v.Month.String(), of.Period.First.String(), of.Period.Last.String(),
				strconv.FormatBool(v.Complete),
				string(v.Currency), string(of.Basis), table, report.Plain(l.Name), l.Cost.String(), datum(l.Previous),
				datum(l.Change)})
		}
	}
	add("drivers", v.Drivers)
	add("services", v.Services)
	add("subscriptions", v.Subscriptions)
	add("owners", v.Owners)
	if p := v.Platform; p != nil {
		add("families", p.Families)
		add("pipelines", p.Pipelines)
	}
	return all
}
