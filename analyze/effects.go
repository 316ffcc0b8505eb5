package analyze

import "spend/internal/bill"

// Effect is a cause of change in cost. docs/methods.md defines each.
type Effect string

// The effects.
const (
	Calendar   Effect = "calendar"
	Volume     Effect = "volume"
	Rate       Effect = "rate"
	FX         Effect = "fx"
	Commitment Effect = "commitment"
	New        Effect = "new"
	Stopped    Effect = "stopped"
	Purchases  Effect = "purchases"
	Other      Effect = "other"
)

// Effects splits a change into its causes, which add up to it.
type Effects struct {
	Calendar   bill.Money `json:"calendar"`
	Volume     bill.Money `json:"volume"`
	Rate       bill.Money `json:"rate"`
	FX         bill.Money `json:"fx"`
	Commitment bill.Money `json:"commitment"`
	New        bill.Money `json:"new"`
	Stopped    bill.Money `json:"stopped"`
	Purchases  bill.Money `json:"purchases"`
	Other      bill.Money `json:"other"`
}

// Share is one effect's part in a change.
type Share struct {
	Effect Effect
	Amount bill.Money
}

// List gives every effect, in the order that they are shown.
func (e Effects) List() []Share {
	amounts := e.amounts()
	var list []Share
	for i, effect := range []Effect{Calendar, Volume, Rate, FX, Commitment, New, Stopped, Purchases, Other} {
		list = append(list, Share{effect, *amounts[i]})
	}
	return list
}

func (e *Effects) amounts() []*bill.Money {
	return []*bill.Money{
		&e.Calendar, &e.Volume, &e.Rate, &e.FX, &e.Commitment, &e.New, &e.Stopped, &e.Purchases, &e.Other,
	}
}

func (e *Effects) add(more Effects) {
	from := more.amounts()
	for i, amount := range e.amounts() {
		if !from[i].IsZero() {
			*amount = amount.Add(*from[i])
		}
	}
}

// Main returns the largest effect that pulls the way that all do together, and the zero Share when there is none.
// With beyondCalendar, the calendar is left out of both.
func (e Effects) Main(beyondCalendar bool) Share {
	if beyondCalendar {
		e.Calendar = bill.Money{}
	}
	var net bill.Money
	for _, s := range e.List() {
		net = net.Add(s.Amount)
	}
	var main Share
	for _, s := range e.List() {
		if s.Amount.Sign() == net.Sign() && s.Amount.Abs().Cmp(main.Amount.Abs()) > 0 {
			main = s
		}
	}
	return main
}

// round makes the effects add up to a change that is already rounded.
func (e *Effects) round(change bill.Money, places int32) {
	// Division leaves dust in the last decimals, which must not attract an odd cent.
	const dust = 12
	for _, amount := range e.amounts() {
		*amount = amount.Round(dust)
	}
	bill.Apportion(change, places, e.amounts()...)
}
