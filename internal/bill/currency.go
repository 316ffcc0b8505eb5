package bill

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Currency is an upper-case currency code, such as USD.
type Currency string

// ParseCurrency reads an ISO 4217 code in any letter case.
func ParseCurrency(text string) (Currency, error) {
	unit, err := currency.ParseISO(strings.TrimSpace(text))
	if err != nil {
		return "", fmt.Errorf("%q is not a currency: give its three-letter code, such as USD or EUR", text)
	}
	return Currency(unit.String()), nil
}

// CurrencyAsWritten also takes two or three letters that are no ISO code, as an anonymised export may have.
func CurrencyAsWritten(text string) (Currency, error) {
	if code := strings.ToUpper(strings.TrimSpace(text)); codeLike.MatchString(code) {
		return Currency(code), nil
	}
	return ParseCurrency(text)
}

var codeLike = regexp.MustCompile(`^[A-Z]{2,3}$`)

// Places returns the decimals of the currency's minor unit: 2 for dollars, 0 for yen.
func (c Currency) Places() int32 {
	unit, err := currency.ParseISO(string(c))
	if err != nil {
		return 2
	}
	places, _ := currency.Standard.Rounding(unit)
	return int32(places)
}

// Figure spells an amount for a column: "-1,234.50".
func (c Currency) Figure(m Money) string { return Grouped(m.amount.StringFixed(c.Places())) }

// Format spells an amount for a sentence, with the currency's own symbol: "-$1,234.50", "CHF 12.00".
func (c Currency) Format(m Money) string { return c.withSymbol(c.Figure(m)) }

// Rate spells a unit price, which may need more decimals than the currency has: "$0.00025".
func (c Currency) Rate(m Money) string {
	const significant = 4
	magnitude := int32(m.amount.NumDigits()) + m.amount.Exponent()
	rate := m.Round(max(c.Places(), significant-magnitude))
	if rate.Cmp(rate.Round(c.Places())) == 0 {
		return c.Format(rate)
	}
	return c.withSymbol(Grouped(rate.String()))
}

func (c Currency) withSymbol(figure string) string {
	symbol := string(c)
	if unit, err := currency.ParseISO(symbol); err == nil {
		symbol = message.NewPrinter(language.English).Sprint(currency.Symbol(unit))
	}
	if symbol == string(c) {
		symbol += " "
	}
	if digits, negative := strings.CutPrefix(figure, "-"); negative {
		return "-" + symbol + digits
	}
	return symbol + figure
}

// Grouped puts thousands separators into a plain decimal number.
func Grouped(number string) string {
	end := strings.IndexByte(number+".", '.')
	for at := end - 3; at > 0 && number[at-1] != '-'; at -= 3 {
		number = number[:at] + "," + number[at:]
	}
	return number
}

// Count spells a number of things: "1 run", "1,200 runs".
func Count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return Grouped(fmt.Sprint(n)) + " " + thing
}

// Basis says how commitments are counted: when paid, or spread over the usage that they cover.
type Basis string

// The two bases. Their amounts are never added together.
const (
	Actual    Basis = "actual"
	Amortized Basis = "amortized"
)

// ParseBasis reads a basis in any letter case, and in its British spelling.
func ParseBasis(text string) (Basis, error) {
	switch strings.ToLower(text) {
	case "actual":
		return Actual, nil
	case "amortized", "amortised":
		return Amortized, nil
	}
	return "", fmt.Errorf("%q is not a cost basis: use actual or amortized", text)
}

// BasisNames spells bases for a sentence: "actual and amortized".
func BasisNames(bases []Basis) string {
	names := make([]string, len(bases))
	for i, basis := range bases {
		names[i] = string(basis)
	}
	return strings.Join(names, " and ")
}

// And spells a list for a sentence: "a, b and c".
func And(words []string) string {
	if n := len(words); n > 1 {
		return strings.Join(words[:n-1], ", ") + " and " + words[n-1]
	}
	return strings.Join(words, "")
}

// Some spells a list in no more than so many parts, the last of which counts the rest: "a, b and 3 more".
func Some(words []string, most int) string {
	if n := len(words); n > most {
		words = append(slices.Clone(words[:most-1]), Grouped(fmt.Sprint(n-most+1))+" more")
	}
	return And(words)
}
