package analyze

import (
	"context"

	"github.com/shopspring/decimal"

	"spend/internal/analysis/anomaly"
	"spend/internal/analysis/events"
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

// Anomaly is an event of the month that raised cost.
type Anomaly struct {
	// ID stays the same when later days lengthen the anomaly or change its kind, and in every month of a creep.
	ID   string      `json:"id"`
	Kind AnomalyKind `json:"kind"`
	// Event is the kind that Top gives it, and Text its sentence. Note is the user's own, if she has marked it as
	// known.
	Event events.Kind `json:"event"`
	Text  string      `json:"text"`
	Note  *string     `json:"note"`
	// Date is its first day, and Cost and Expected are that day's.
	Date     bill.Day   `json:"date"`
	Cost     bill.Money `json:"cost"`
	Expected bill.Money `json:"expected"`
	// Last is its last day in the month, and Excess an estimate of what it has added until then.
	Last    bill.Day   `json:"last"`
	Excess  bill.Money `json:"excess"`
	Ongoing bool       `json:"ongoing"`

	// Resources lists all that it touched. Resource and the meter are those that rose most.
	Resources    []string `json:"resources"`
	Subscription string   `json:"subscription"`
	Resource     string   `json:"resource"`
	Service      string   `json:"service"`
	Subcategory  string   `json:"subcategory"`
	Meter        string   `json:"meter"`
	// ResourceLabel and MeterLabel are for people.
	ResourceLabel string `json:"resource_label"`
	MeterLabel    string `json:"meter_label"`
	// Parts names each resource and meter that rose, as the end of an ID does.
	Parts []string `json:"-"`
	// Began is before Date for what began in an earlier month.
	Began bill.Day `json:"-"`
}

// AnomalyKind is the shape of an anomaly.
type AnomalyKind string

// The kinds: a rise that has not lasted, one that has, cost where there was none, and growth day by day.
const (
	Spike    AnomalyKind = "spike"
	Step     AnomalyKind = "step"
	NewSpend AnomalyKind = "new"
	Creep    AnomalyKind = "creep"
)

// Anomalies finds the events of a month that raise cost: all that Top tells, and smaller ones that stand out.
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
	inquiry := f.inquiry(f.earlierDays(), f.Period)
	inquiry.Floor, inquiry.Watch, inquiry.Known = found.Floor, true, q.Known
	found.Judged = f.warnOfShortPasts(inquiry)
	found.Heading = f.Heading
	if !found.Judged {
		return found, nil
	}
	happened, err := f.memo.Find(ctx, e, inquiry)
	if err != nil {
		return found, err
	}
	alarms, others, excess, err := happened.Alarms(ctx, w.Limit)
	for _, a := range alarms {
		found.Anomalies = append(found.Anomalies, anomalyOf(a))
	}
	found.Others, found.Excess = others, excess
	found.label()
	return found, err
}

// earlierDays returns the days of the month before with which Top compares the frame's. It is empty if they are not
// loaded by day.
func (f Frame) earlierDays() bill.Period {
	if c, loaded := f.Ledger.Coverage(f.Month - 1); !loaded || c.Monthly {
		return bill.Period{First: f.Period.First, Last: f.Period.First - 1}
	}
	if f.Complete {
		return (f.Month - 1).Period()
	}
	return shortened((f.Month - 1).Period(), f.Period.Len())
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

// warnOfShortPasts says which days have too little before them to be judged, and reports whether any can be.
func (f *Frame) warnOfShortPasts(q events.Inquiry) bool {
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
	for id := range names {
		blank := q.Subscriptions[id].Blank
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

func anomalyOf(a events.Alarm) Anomaly {
	kind, id := Step, a.First.String()+"|"+a.Parts[0]
	switch {
	case a.Kind == events.Creep:
		kind, id = Creep, "creep|"+a.Parts[0]
	case a.New:
		kind = NewSpend
	case a.Kind == events.Spike, a.Kind == events.Purchase:
		kind = Spike
	}
	found := Anomaly{
		ID: id, Kind: kind, Event: a.Kind, Text: a.Text, Note: a.Note, Date: a.First, Last: a.Last, Ongoing: a.Ongoing,
		Cost: a.Cost, Expected: a.Expected, Excess: a.Excess, Resources: a.Resources, Parts: a.Parts, Began: a.Began,
		Subscription: a.Subscription, Service: a.Service, Subcategory: a.Subcategory, Meter: a.Meter,
	}
	if len(a.Resources) > 0 {
		found.Resource = a.Resources[0]
	}
	return found
}

// label names each anomaly's resource and meter for people.
func (f *Findings) label() {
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
