package bill

import (
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"spend/internal/words"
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
func (c Currency) Figure(m Money) string { return words.Grouped(m.amount.StringFixed(c.Places())) }

// Format spells an amount for a sentence, with the currency's own symbol: "-$1,234.50", "CHF 12.00".
func (c Currency) Format(m Money) string { return c.withSymbol(c.Figure(m)) }

// Whole spells an estimate without decimals: "$1,235".
func (c Currency) Whole(m Money) string { return c.withSymbol(words.Grouped(m.amount.StringFixed(0))) }

// Rate spells a unit price, which may need more decimals than the currency has: "$0.00025".
func (c Currency) Rate(m Money) string {
	const significant = 4
	magnitude := int32(m.amount.NumDigits()) + m.amount.Exponent()
	rate := m.Round(max(c.Places(), significant-magnitude))
	if rate.Cmp(rate.Round(c.Places())) == 0 {
		return c.Format(rate)
	}
	return c.withSymbol(words.Grouped(rate.String()))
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

// Dollar returns roughly what a US dollar is in the currency. It is good for orders of
// magnitude only, and never enters a figure.
func (c Currency) Dollar() float64 {
	switch c {
	case "BRL", "CNY", "DKK", "HKD", "MYR", "NOK", "SAR", "SEK":
		return 7
	case "MXN", "TRY", "TWD", "ZAR":
		return 25
	case "INR", "JPY", "RUB":
		return 100
	case "KRW":
		return 1300
	case "IDR":
		return 15000
	}
	return 1
}
