package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"spend/analyze"
	"spend/internal/bill"
	"spend/internal/words"
)

// heading names what every page must: its subject, period, basis, currency and filters.
func heading(subject string, h analyze.Heading) Title {
	title := fmt.Sprintf("%s: %s cost in %s", subject, h.Basis, h.Currency)
	for i, filter := range h.Where {
		title += map[bool]string{true: ", where ", false: ", "}[i == 0] + filter.String()
	}
	return Title(title)
}

// Signed puts a plus before a figure that is above zero as printed.
func Signed(figure string) string {
	if strings.HasPrefix(figure, "-") || !strings.ContainsAny(figure, "123456789") {
		return figure
	}
	return "+" + figure
}

// Percent spells part as a share of whole, or gives "" when whole is not positive.
func Percent(part, whole bill.Money) string {
	if whole.Sign() <= 0 {
		return ""
	}
	share := bill.Ratio(part.Decimal(), whole.Decimal()).Shift(2)
	if share.Abs().GreaterThanOrEqual(decimal.New(100, 0)) {
		return words.Grouped(share.StringFixed(0)) + "%"
	}
	return share.StringFixed(1) + "%"
}

// Growth spells a change against what was there before. What had nothing before is new, not infinite.
func Growth(cost, previous bill.Money) string {
	if previous.IsZero() && cost.Sign() > 0 {
		return "new"
	}
	return Signed(Percent(cost.Sub(previous), previous))
}

// Amount spells a quantity to about four digits.
func Amount(q decimal.Decimal) string {
	magnitude := int32(q.NumDigits()) + q.Exponent()
	return words.Grouped(q.Round(max(0, 4-magnitude)).String())
}

// Capital starts a sentence.
func Capital(words string) string {
	first, size := utf8.DecodeRuneInString(words)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + words[size:]
}

// dimensionsName heads the column of labels.
func dimensionsName(by []bill.Dimension) string {
	names := make([]string, len(by))
	for i, d := range by {
		if key, isTag := d.TagKey(); isTag {
			names[i] = "tag " + key
		} else {
			names[i] = strings.ReplaceAll(string(d), "_", " ")
		}
	}
	return Capital(strings.Join(names, " / "))
}

// columnName spells a period briefly: "Apr 2022" or "1-8 Apr".
func columnName(p bill.Period) string {
	first, last := p.First.Month(), p.Last.Month()
	switch {
	case p.Len() == 0:
		return "Cost"
	case p.WholeMonths() && first == last:
		return first.Short()
	case p.WholeMonths():
		return p.First.Time().Format("Jan") + "-" + last.Short()
	case p.Len() == 1:
		return p.First.Short()
	case first == last:
		return fmt.Sprintf("%d-%s", p.First.Number(), p.Last.Short())
	}
	return p.First.Short() + "-" + p.Last.Short()
}
