package analyze

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"spend/internal/analysis/anomaly"
	"spend/internal/analysis/daily"
	"spend/internal/bill"
)

// Watch says what Anomalies reports.
type Watch struct {
	// Floor is the least excess of one day that counts. Nil gives about five dollars' worth of the currency.
	Floor *bill.Money
	// Limit is the most anomalies to keep; 0 keeps all.
	Limit int
}

// Findings is the anomalies that began on a month's settled days, largest excess first.
type Findings struct {
	Heading
	Month bill.Month `json:"month"`
	bill.Period
	Complete bool `json:"complete"`
	// Judged is false when the month has no days to judge, or too few to tell what is usual.
	Judged    bool       `json:"judged"`
	Floor     bill.Money `json:"floor"`
	Anomalies []Anomaly  `json:"anomalies"`
	// Excess is that of all anomalies, with the Others below the limit.
	Excess bill.Money `json:"excess"`
	Others int        `json:"others"`
}

// Anomaly is a run of days on which one resource's meter cost more than expected.
type Anomaly struct {
	// ID stays the same when later days lengthen the anomaly or change its kind.
	ID   string      `json:"id"`
	Kind AnomalyKind `json:"kind"`
	// Date is its first day, and Cost and Expected are that day's.
	Date     bill.Day   `json:"date"`
	Cost     bill.Money `json:"cost"`
	Expected bill.Money `json:"expected"`
	// Last is its last day in the month, and Excess an estimate of what it has added until then.
	Last    bill.Day   `json:"last"`
	Excess  bill.Money `json:"excess"`
	Ongoing bool       `json:"ongoing"`

	Subscription string `json:"subscription"`
	Resource     string `json:"resource"`
	Service      string `json:"service"`
	Subcategory  string `json:"subcategory"`
	Meter        string `json:"meter"`
	// ResourceLabel and MeterLabel are for people.
	ResourceLabel string `json:"resource_label"`
	MeterLabel    string `json:"meter_label"`
}

// AnomalyKind is the shape of an anomaly.
type AnomalyKind string

// The kinds: a rise that has not lasted, one that has, and cost where there was none.
const (
	Spike    = AnomalyKind(anomaly.Spike)
	Step     = AnomalyKind(anomaly.Step)
	NewSpend = AnomalyKind(anomaly.New)
)

// Anomalies finds the spikes, steps and new spend that began in a month. Purchases and refunds are none of these.
// A small step can take a week to show, so whoever watches every night asks for the month before as well.
func Anomalies(ctx context.Context, e Engine, q Question, w Watch) (Findings, error) {
	f, err := Resolve(ctx, e, q)
	if err != nil {
		return Findings{}, err
	}
	found := Findings{
		Month: f.Month, Period: f.Period, Complete: f.Complete, Floor: defaultFloor(f.Currency), Anomalies: []Anomaly{},
	}
	if w.Floor != nil {
		found.Floor = *w.Floor
	}
	window := f.watched()
	blanks := f.blanks(window)
	found.Judged = f.warnOfShortPasts(blanks)
	if found.Judged {
		detector := anomaly.NewDetector(window, f.Month, found.Floor.Float())
		err = f.eachSuspect(ctx, e, window, found.Floor, blanks, func(s suspect) {
			for _, finding := range detector.Find(s.Series) {
				a := s.anomaly(finding)
				found.Anomalies, found.Excess = append(found.Anomalies, a), found.Excess.Add(a.Excess)
			}
			if len(found.Anomalies) > 2*w.Limit {
				found.cut(w.Limit) // a bill of short-lived resources has very many
			}
		})
	}
	found.Heading = f.Heading
	found.rank(w.Limit)
	return found, err
}

// defaultFloor is five of a currency like the dollar, and a round figure of about that worth in a smaller one.
func defaultFloor(currency bill.Currency) bill.Money {
	zeros := map[bill.Currency]int32{
		"BRL": 1, "CNY": 1, "DKK": 1, "HKD": 1, "MXN": 1, "MYR": 1, "NOK": 1, "SAR": 1, "SEK": 1, "TRY": 1,
		"TWD": 1, "ZAR": 1,
		"INR": 2, "JPY": 2, "RUB": 2, "ARS": 3, "KRW": 3, "IDR": 4,
	}
	return bill.MoneyOf(decimal.New(5, zeros[currency]))
}

// watched returns the days to read: the months to learn from, the month, and the week after it if that has settled.
func (f Frame) watched() bill.Period {
	window := bill.Period{First: (f.Month - learningMonths).First(), Last: f.Period.Last}
	if next, loaded := f.Ledger.Coverage(f.Month + 1); loaded && !next.Monthly {
		window.Last = min(f.Month.Last()+daily.Week, f.Ledger.Settled(next.Month).Last)
	}
	return window
}

// blanks returns, for each of the month's subscriptions, the series of a meter that was never used.
func (f Frame) blanks(window bill.Period) map[string]daily.Series {
	blanks := map[string]daily.Series{}
	now, _ := f.Ledger.Coverage(f.Month)
	for id := range f.subscriptionNames(f.Month) {
		days := f.reliable(window, id)
		for month := range days {
			// Beside a download that names no resources, every resource would be new.
			if c, _ := f.Ledger.Coverage(month); c.Summary != now.Summary {
				delete(days, month)
			}
		}
		blanks[id] = days.zeros(window)
	}
	return blanks
}

// warnOfShortPasts says which days have too little before them to be judged, and reports whether any can be.
func (f *Frame) warnOfShortPasts(blanks map[string]daily.Series) bool {
	if c, _ := f.Ledger.Coverage(f.Month); c.Monthly {
		f.Warn(
			"%s holds monthly totals and no days, so it cannot be searched for anomalies: spend top compares whole months",
			f.Month.Name())
		return false
	}
	if f.Period.Len() == 0 {
		return false
	}
	names, short, judged, settled := f.subscriptionNames(f.Month), map[string]bool{}, false, false
	for id, blank := range blanks {
		judged = judged || blank.KnownBefore(f.Period.Last+1) > anomaly.Warmup
		if blank.KnownBefore(f.Period.First) >= anomaly.Warmup {
			settled = true
		} else if id != "" {
			short[names[id]] = true
		}
	}
	switch {
	case !judged:
		f.Warn("too few days are loaded to tell what is usual: anomalies need more than %d, so ingest the month before",
			anomaly.Warmup)
	case !settled:
		f.Warn(
			"no week of daily cost is loaded before %s, so steps and new spend in its first week go unseen, and a monthly job looks like a spike: ingest the month before",
			f.Month.Name())
	case len(short) > 0 && len(f.Where) == 0:
		f.Warn("nothing before %s is loaded for %s: either it is all new spend, or an earlier export is missing",
			f.Month.Name(), someSubscriptions(short))
	}
	return judged
}

func (s suspect) anomaly(f anomaly.Finding) Anomaly {
	id := strings.Join([]string{
		f.Day.String(), cmp.Or(s.resource, s.subscription), s.meter.Service, s.meter.Subcategory, s.meter.Name,
	}, "|")
	return Anomaly{
		ID: strings.ToLower(id), Kind: AnomalyKind(f.Kind), Date: f.Day, Last: f.Last, Ongoing: f.Ongoing,
		Cost: bill.Estimated(f.Cost), Expected: bill.Estimated(f.Expected), Excess: bill.Estimated(f.Excess),
		Subscription: s.subscription, Resource: s.resource, Service: s.meter.Service, Subcategory: s.meter.Subcategory,
		Meter: s.meter.Name,
	}
}

func largestFirst(a, b Anomaly) int { return cmp.Or(b.Excess.Cmp(a.Excess), cmp.Compare(a.ID, b.ID)) }

// cut keeps the largest anomalies, and counts the others. A limit of 0 keeps all.
func (f *Findings) cut(limit int) {
	if limit > 0 && len(f.Anomalies) > limit {
		slices.SortFunc(f.Anomalies, largestFirst)
		f.Anomalies, f.Others = f.Anomalies[:limit], f.Others+len(f.Anomalies)-limit
	}
}

// rank cuts, sorts and labels the anomalies.
func (f *Findings) rank(limit int) {
	f.cut(limit)
	slices.SortFunc(f.Anomalies, largestFirst)
	var resources, meters []Key
	for _, a := range f.Anomalies {
		resources = append(resources, Key{{bill.Resource, a.Resource, bill.ResourceName(a.Resource)}})
		meters = append(meters, Key{
			{bill.Meter, a.Meter, a.Meter}, {bill.Service, a.Service, a.Service},
			{bill.Subcategory, a.Subcategory, a.Subcategory},
		})
	}
	resourceLabels, meterLabels := repeatedLabels(resources, bill.Resource), repeatedLabels(meters, bill.Meter)
	for i := range f.Anomalies {
		f.Anomalies[i].ResourceLabel = resourceLabels[resources[i].id()]
		f.Anomalies[i].MeterLabel = meterLabels[meters[i].id()]
	}
}

// repeatedLabels names keys that may come more than once, by their ids.
func repeatedLabels(keys []Key, by bill.Dimension) map[string]string {
	named := map[string]string{}
	var distinct []Key
	for _, key := range keys {
		if _, seen := named[key.id()]; !seen {
			named[key.id()], distinct = "", append(distinct, key)
		}
	}
	for i, label := range labels(distinct, []bill.Dimension{by}) {
		named[distinct[i].id()] = label
	}
	return named
}
