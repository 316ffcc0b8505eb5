package estimate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"spend/internal/analysis/attribution"
	"spend/internal/bill"
	"spend/internal/factory"
	"spend/internal/tariff"
	"spend/internal/words"
)

// pricing is the estimate of one design, under way.
type pricing struct {
	notes
	design  *factory.Design
	rates   rates
	logbook logbook
	prices  map[tariff.Meter]Usage // those looked up so far
	rough   map[tariff.Meter]float64
	// steps holds each activity's, one for each size that parameters give it.
	steps    map[*factory.Activity][]*step
	work     float64
	warnings []string
	unpriced []Unpriced
	newLoops []string
	result   Priced
}

func newPricing(d *factory.Design, r rates, book logbook) *pricing {
	p := &pricing{
		design: d, rates: r, logbook: book, warnings: slices.Clone(d.Warnings),
		unpriced: append([]Unpriced{}, d.Unpriced...),
		prices:   map[tariff.Meter]Usage{}, rough: map[tariff.Meter]float64{}, steps: map[*factory.Activity][]*step{},
	}
	for meter, price := range tariff.ListPrices() {
		p.rough[meter] = price.Float()
	}
	return p
}

func (p *pricing) warn(format string, args ...any) {
	p.warnings = append(p.warnings, fmt.Sprintf(format, args...))
}

func (p *pricing) price() error {
	p.assume("", "%s has %d days", p.rates.month.Name(), p.rates.month.Period().Len())
	for _, filter := range p.rates.where {
		p.assume(filter.String(), "A bill's rates come only from the lines that these filters keep")
	}
	for _, text := range p.design.Assumed {
		p.assume(text, "As asked")
	}
	var month trace
	for _, t := range p.design.Triggers {
		firings := p.firings(t)
		for _, call := range t.Starts {
			p.fire(&month, call, firings)
		}
	}
	lines, err := p.lines(month)
	if err != nil {
		return err
	}
	for _, c := range p.design.Charges {
		usage, err := p.charge(c)
		if err != nil {
			return err
		}
		lines = append(lines, Line{"", c.Name, usage})
	}
	if len(lines) == 0 {
		p.warn("nothing runs in %s, so only single runs are priced: say when it would, as in --assume every=1h",
			p.rates.month.Name())
	}
	p.result = summarize(p.design.Name, lines, month)
	if err := cmp.Or(p.priceRuns(), p.priceStopped(), p.noteBackfills()); err != nil {
		return err
	}
	p.result.Unpriced, p.result.Advice, p.result.newLoops = p.unpriced, p.advise(), p.newLoops
	if len(p.result.PerRun) > 0 {
		p.assume("",
			"Each activity and each start by a trigger is one activity run, and time rounds up to whole minutes except on clusters")
		p.assume("", "Retries, debug runs, monitoring and read/write operations, storage and bandwidth are left out")
	}
	return nil
}

// firings says when a trigger fires, and why if it does not.
func (p *pricing) firings(t *factory.Trigger) []float64 {
	firings := t.Firings(p.rates.month)
	switch {
	case len(t.Starts) == 0:
		return nil
	case t.Stopped:
		p.assume(t.Name,
			"Stopped triggers do not fire, though production may differ from the files (--assume NAME.state=started)")
	case t.Schedule == nil && t.Runs == nil:
		p.assume(t.Name, "Files cannot say how often events fire a trigger, so these are left out")
		p.unpriced = append(p.unpriced, Unpriced{Kind: "trigger", Name: t.Name,
			Reason: fmt.Sprintf("events fire it, and files cannot say how often: add --assume \"%s.runs=100\"",
				t.Name)})
		p.warn(
			"the trigger %q has no schedule, so the estimate lacks its runs: give them, as in --assume \"%s.runs=100\"",
			t.Name, t.Name)
	default:
		p.assume(t.Name, "These fire %s", times(float64(len(firings))))
		if s := t.Schedule; s != nil && s.Zone != "" && !strings.EqualFold(s.Zone, "UTC") {
			p.assume(t.Name, "The month is counted on the trigger's own clock, with no change for summer time")
		}
	}
	return firings
}

// fire adds a pipeline's runs, each with the activity run that its trigger bills.
func (p *pricing) fire(month *trace, call factory.Call, firings []float64) {
	if len(firings) == 0 {
		return
	}
	run := p.call(call, frame{})
	firing := &step{
		pipeline: call.Pipeline, name: attribution.Firing,
		orchestration: tariff.Meter{Family: tariff.Orchestration, Runtime: tariff.Azure},
	}
	run.uses = append(run.uses, use{firing, 1})
	p.count(month, run, float64(len(firings)))
	for i := 0; i < len(firings) && len(run.spans) > 0 && p.spend(0); i++ {
		p.place(month, run, firings[i], 1)
	}
}

// once prices a single run.
func (p *pricing) once(call factory.Call) (bill.Money, error) {
	var run trace
	p.fire(&run, call, []float64{0})
	lines, err := p.lines(run)
	return summarize("", lines, run).Cost, err
}

// priceRuns prices one run of each pipeline, with the parameters of its dearest trigger, or else its defaults.
func (p *pricing) priceRuns() error {
	calls := map[*factory.Pipeline][]factory.Call{}
	for _, t := range p.design.Triggers {
		for _, call := range t.Starts {
			calls[call.Pipeline] = append(calls[call.Pipeline], call)
		}
	}
	p.result.PerRun = []Run{}
	for _, pipeline := range p.design.Pipelines {
		if len(pipeline.Activities) == 0 && slices.ContainsFunc(p.unpriced, func(u Unpriced) bool {
			return u.Kind == "pipeline" && u.Name == pipeline.Name
		}) {
			continue
		}
		if calls[pipeline] == nil {
			calls[pipeline] = []factory.Call{{Pipeline: pipeline}}
		}
		run := Run{Pipeline: pipeline.Name}
		for _, call := range calls[pipeline] {
			cost, err := p.once(call)
			if err != nil {
				return err
			}
			if cost.Cmp(run.Cost) > 0 {
				run.Cost = cost
			}
		}
		p.result.PerRun = append(p.result.PerRun, run)
		if !slices.ContainsFunc(p.result.Pipelines, func(row Pipeline) bool { return row.Name == pipeline.Name }) {
			p.assume(fmt.Sprintf("%s (%s a run)", pipeline.Name, p.rates.currency.Rate(run.Cost)),
				"Nothing starts these pipelines in the month, so they are left out (--assume NAME.every=1h)")
		}
	}
	slices.SortStableFunc(p.result.PerRun, func(a, b Run) int { return b.Cost.Cmp(a.Cost) })
	return nil
}

// noteBackfills prices the past windows that a tumbling window runs when it is first started.
func (p *pricing) noteBackfills() error {
	for _, t := range p.design.Triggers {
		windows := t.WindowsBefore(p.rates.month)
		if windows == 0 || len(t.Starts) == 0 {
			continue
		}
		cost, err := p.once(t.Starts[0])
		if err != nil {
			return err
		}
		p.assume(fmt.Sprintf("%s (%s, up to %s)", t.Name, words.Count(windows, "window"),
			p.rates.currency.Format(cost.Mul(decimal.NewFromInt(int64(windows))))),
			"A new tumbling window first backfills every window since its start, once, which is left out")
	}
	return nil
}

// lines prices a trace. Activities that share machines share their uptime, by the time that each keeps them busy.
func (p *pricing) lines(t trace) (lines []Line, err error) {
	if !p.spend(0) {
		return nil, errTooLarge
	}
	spans, busy := map[compute][]span{}, map[compute]float64{}
	for _, s := range t.spans {
		spans[s.compute] = append(spans[s.compute], s)
	}
	for _, u := range t.uses {
		for _, d := range u.draws {
			busy[d.compute] += u.times * d.seconds
		}
	}
	stretch := map[compute]float64{}
	for on, all := range spans {
		stretch[on] = uptime(all, p.seconds()) / max(busy[on], 1e-9)
	}

	type key struct {
		pipeline, activity string
		meter              tariff.Meter
	}
	var order []key
	quantities := map[key]float64{}
	add := func(u use, meter tariff.Meter, quantity float64) {
		k := key{u.pipeline.Name, u.name, meter}
		if _, seen := quantities[k]; !seen {
			order = append(order, k)
		}
		quantities[k] += quantity
	}
	for _, u := range t.uses {
		for _, d := range u.draws {
			add(u, d.meter, u.times*d.seconds*d.size*cmp.Or(stretch[d.compute], 1)/secondsPerHour)
		}
		if u.name != "" {
			add(u, u.orchestration, u.times)
		}
	}
	for _, k := range order {
		usage, err := p.usage(k.meter, decimal.NewFromFloat(quantities[k]))
		if err != nil {
			return nil, err
		}
		lines = append(lines, Line{k.pipeline, k.activity, usage})
	}
	return lines, nil
}

func (p *pricing) seconds() float64 {
	return float64(p.rates.month.Period().Len() * 24 * secondsPerHour)
}

func (p *pricing) usage(meter tariff.Meter, quantity decimal.Decimal) (u Usage, err error) {
	u, known := p.prices[meter]
	if !known {
		u.Meter, u.Unit = meter.String(), meter.Unit()
		u.Rate, u.Source, err = p.rates.of(meter, p.design, &p.notes)
		p.prices[meter] = u
	}
	u.Quantity.Decimal, u.Cost = quantity, u.Rate.Mul(quantity)
	return u, err
}

func (p *pricing) charge(c factory.Charge) (Usage, error) {
	if c.Per > 0 {
		c.Quantity = c.Quantity.Mul(decimal.NewFromFloat(p.seconds() / c.Per.Seconds()))
	}
	if c.Price == nil {
		return p.usage(c.Meter, c.Quantity)
	}
	p.assume(c.Name, "The plan sets these prices")
	return Usage{c.Name, bill.Quantity{Decimal: c.Quantity}, c.Unit, *c.Price, FromPlan, c.Price.Mul(c.Quantity)}, nil
}

func summarize(name string, lines []Line, t trace) Priced {
	p, runs := Priced{Name: name, Lines: lines}, map[string]float64{}
	for _, u := range t.uses {
		if u.name == "" {
			runs[u.pipeline.Name] += u.times
		}
	}
	places := map[string]int{}
	for _, l := range lines {
		m := slices.IndexFunc(p.Meters, func(u Usage) bool {
			return u.Meter == l.Meter && u.Unit == l.Unit && u.Rate.Cmp(l.Rate) == 0
		})
		if m < 0 {
			p.Meters = append(p.Meters, l.Usage)
		} else {
			p.Meters[m].Quantity.Decimal = p.Meters[m].Quantity.Add(l.Quantity.Decimal)
			p.Meters[m].Cost = p.Meters[m].Cost.Add(l.Cost)
		}
		at, known := places[l.Pipeline]
		if !known {
			at = len(p.Pipelines)
			places[l.Pipeline] = at
			p.Pipelines = append(p.Pipelines,
				Pipeline{Name: l.Pipeline, Runs: bill.Quantity{Decimal: decimal.NewFromFloat(runs[l.Pipeline])}})
		}
		p.Pipelines[at].Cost, p.Cost = p.Pipelines[at].Cost.Add(l.Cost), p.Cost.Add(l.Cost)
	}
	slices.SortStableFunc(p.Meters, func(a, b Usage) int { return b.Cost.Cmp(a.Cost) })
	slices.SortStableFunc(p.Pipelines, func(a, b Pipeline) int { return b.Cost.Cmp(a.Cost) })
	return p
}

// times spells a count that may be a mean: "once", "4,320 times", "2.5 times".
func times(n float64) string {
	if n == 1 {
		return "once"
	}
	return words.Grouped(decimal.NewFromFloat(n).Round(2).String()) + " times"
}
