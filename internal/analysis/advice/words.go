package advice

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"spend/internal/bill"
	"spend/internal/words"
)

// number spells a quantity: whole from ten up, and to one decimal below.
func number(n float64) string {
	if n >= 10 {
		n = math.Round(n)
	}
	return words.Grouped(strconv.FormatFloat(math.Round(n*10)/10, 'f', -1, 64))
}

func percent(fraction float64) string { return words.Grouped(fmt.Sprintf("%.0f", 100*fraction)) + "%" }

func duration(seconds float64) string {
	switch {
	case seconds < 120:
		return number(seconds) + " s"
	case seconds < 3*3600:
		return number(seconds/60) + " min"
	}
	return number(seconds/3600) + " h"
}

func size(bytes float64) string {
	units := []string{"bytes", "kB", "MB", "GB", "TB"}
	for ; bytes >= 1000 && len(units) > 1; units = units[1:] {
		bytes /= 1000
	}
	return number(bytes) + " " + units[0]
}

// some spells a list of any length in a few words.
func some(names []string) string {
	const most = 3
	if len(names) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return words.And(names)
}

func (f *facts) money(m bill.Money) string { return f.Currency.Format(m) }

// growth ends a sentence that begins with what rose.
func (f *facts) growth(r rise) string {
	every := " in every month"
	if r.to.month == r.from.month+1 {
		every = ""
	}
	return fmt.Sprintf("rose%s since %s, by %s in all, and the cost went from %s to %s a month.",
		every, r.from.month.Name(), percent(r.by), f.money(r.from.cost), f.money(r.to.cost))
}

// Title gives the action that a rule advises.
func Title(name string) string {
	for _, r := range rules() {
		if r.name == name {
			return r.title
		}
	}
	return ""
}
