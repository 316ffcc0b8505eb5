// Package cell reads the numbers, dates and column names of a table as Azure and spreadsheets spell them.
package cell

import (
	"bytes"
	"errors"
	"math/bits"
	"regexp"
	"strings"
	"unicode"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/shopspring/decimal"
	"golang.org/x/text/width"

	"spend/internal/bill"
)

// Evidence says what a value shows about the convention that it was read under. Combine it with |.
type Evidence uint8

const (
	// Proof means that the value can only be read this way.
	Proof Evidence = 1 << iota
	// Ambiguous means that the other convention gives another value, as for 04/05/2022 or 1.234.
	Ambiguous
	// Unusual means that, on top of that, Azure does not write values this way, as for 04-05-2022 or 1,234.
	Unusual
)

// ErrOtherMark is returned for a number that can only be read with the other decimal mark.
var ErrOtherMark = errors.New("has another decimal mark than the rest of the file")

var (
	errNotNumber = errors.New("is not a number")
	errTooLarge  = errors.New("is too large: the limit is 16 digits before the decimal mark")
)

const wholeDigits = 16

var powersOfTen = [...]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
}

// Number reads an amount with the given decimal mark, scaled to bill.StoredPlaces decimals.
func Number(text []byte, mark byte) (decimal128.Num, Evidence, error) {
	if n, evidence, ok := plainNumber(text, mark); ok {
		return n, evidence, nil
	}
	return styledNumber(text, mark)
}

// plainNumber reads the one form that Azure writes, without allocating.
func plainNumber(text []byte, mark byte) (n decimal128.Num, evidence Evidence, ok bool) {
	negative := len(text) > 0 && text[0] == '-'
	if negative {
		text = text[1:]
	}
	var whole, fraction uint64
	i := 0
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		whole = whole*10 + uint64(text[i]-'0')
	}
	if i == 0 || i > wholeDigits || i < len(text) && text[i] != mark {
		return n, 0, false
	}
	if i < len(text) {
		decimals := text[i+1:]
		for at, c := range decimals {
			switch {
			case c-'0' > 9:
				return n, 0, false
			case at < bill.StoredPlaces:
				fraction = fraction*10 + uint64(c-'0')
			case at == bill.StoredPlaces && c >= '5':
				fraction++
			}
		}
		fraction *= powersOfTen[max(0, bill.StoredPlaces-len(decimals))]
		evidence = Proof
		if len(decimals) == 3 && i <= 3 && text[0] != '0' {
			evidence = Ambiguous
		}
	}
	high, low := bits.Mul64(whole, powersOfTen[bill.StoredPlaces])
	low, carry := bits.Add64(low, fraction, 0)
	n = decimal128.New(int64(high+carry), low)
	if negative {
		n = n.Negate()
	}
	return n, evidence, true
}

var (
	// Both patterns describe a number whose decimal mark is a point.
	ungrouped = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$`)
	grouped   = regexp.MustCompile(`^[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?$`)
	// decorated splits a cell that a spreadsheet formatted as money into sign marks and figure.
	decorated = regexp.MustCompile(
		`^([-+(]?)(?:[A-Z]{0,2}\p{Sc}|[A-Z]{3}|kr\.?)?([-(]?)([\d.,]+(?:[eE][-+]?\d+)?|-)(?:\p{Sc}|[A-Z]{3}|kr\.?|zł|Kč)?([-)]?)$`)
	// misgrouped finds a gap that is not followed by three digits: "12 50" is not 1250.
	misgrouped = regexp.MustCompile(`\d[\s\p{Zs}'’]+(\d{1,2}|\d{4,})(\D|$)`)
	otherMarks = strings.NewReplacer(".", ",", ",", ".")
)

// styledNumber reads exponents, thousands separators, currency signs and accountants' negatives.
func styledNumber(text []byte, mark byte) (decimal128.Num, Evidence, error) {
	const longest = 100
	if len(text) > longest {
		return decimal128.Num{}, 0, errNotNumber
	}
	text = width.Fold.Bytes(text)
	parts := decorated.FindStringSubmatch(string(bytes.Map(bareRune, text)))
	if parts == nil || misgrouped.Match(text) {
		return decimal128.Num{}, 0, errNotNumber
	}
	figure, sign := parts[3], strings.TrimPrefix(parts[1], "+")+parts[2]+parts[4]
	if figure == "-" && bytes.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Sc, r) }) {
		figure = "0" // the accounting format's zero
	}
	if mark == ',' {
		figure = otherMarks.Replace(figure)
	}
	readable := func(s string) bool { return ungrouped.MatchString(s) || grouped.MatchString(s) }
	either := readable(otherMarks.Replace(figure))
	switch {
	case sign != "" && sign != "-" && sign != "()", !readable(figure) && !either:
		return decimal128.Num{}, 0, errNotNumber
	case !readable(figure):
		return decimal128.Num{}, 0, ErrOtherMark
	}
	amount := decimal.RequireFromString(strings.ReplaceAll(figure, ",", ""))
	if amount.Cmp(decimal.New(1, wholeDigits)) >= 0 {
		return decimal128.Num{}, 0, errTooLarge
	}
	if sign != "" {
		amount = amount.Neg()
	}
	var evidence Evidence
	switch {
	case !either:
		evidence = Proof
	case strings.Contains(figure, ","):
		evidence = Ambiguous | Unusual
	case strings.Contains(figure, "."):
		evidence = Ambiguous
	}
	return decimal128.FromBigInt(amount.Shift(bill.StoredPlaces).Round(0).BigInt()), evidence, nil
}

// bareRune drops the spaces and apostrophes that group digits, and turns a typeset minus into a plain one.
func bareRune(r rune) rune {
	switch {
	case unicode.IsSpace(r), r == '\'', r == '’', r == '\ufeff':
		return -1
	case r == '−':
		return '-'
	}
	return r
}
