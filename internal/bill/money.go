package bill

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"github.com/shopspring/decimal"
)

const (
	// StoredPlaces is the number of decimals kept from file to analysis.
	StoredPlaces = 18
	// DataPlaces is the number of decimals in JSON and CSV.
	DataPlaces = 6
)

// Money is an exact amount. Its currency and basis are those of the result that holds it.
type Money struct{ amount decimal.Decimal }

// MoneyOf wraps a decimal amount.
func MoneyOf(amount decimal.Decimal) Money { return Money{amount} }

// Estimated turns the outcome of a statistical method into money.
func Estimated(amount float64) Money { return Money{decimal.NewFromFloat(amount).Round(DataPlaces)} }

// ParseMoney reads a plain decimal number.
func ParseMoney(text string) (Money, error) {
	amount, err := decimal.NewFromString(text)
	if err != nil || amount.Exponent() < -40 || amount.Exponent() > 20 {
		return Money{}, fmt.Errorf("%q is not an amount: write it as a plain number, such as 1250.50", text)
	}
	return Money{amount}, nil
}

// Decimal returns the bare amount.
func (m Money) Decimal() decimal.Decimal { return m.amount }

// Float returns the amount for ratios, statistics and charts.
func (m Money) Float() float64 {
	f, _ := strconv.ParseFloat(m.amount.String(), 64) // the library's own way reduces a fraction first, which is slow
	return f
}

// Add returns m + n.
func (m Money) Add(n Money) Money {
	if m == (Money{}) {
		return n // most sums start here, and rescaling a zero is slow
	}
	return Money{m.amount.Add(n.amount)}
}

// Sub returns m - n.
func (m Money) Sub(n Money) Money { return Money{m.amount.Sub(n.amount)} }

// Mul returns m times a factor or quantity.
func (m Money) Mul(factor decimal.Decimal) Money { return Money{m.amount.Mul(factor)} }

// Div returns m over a divisor that is not zero.
func (m Money) Div(divisor decimal.Decimal) Money { return Money{Ratio(m.amount, divisor)} }

// Neg returns -m.
func (m Money) Neg() Money { return Money{m.amount.Neg()} }

// Abs returns m without its sign.
func (m Money) Abs() Money { return Money{m.amount.Abs()} }

// Sign returns -1, 0 or 1.
func (m Money) Sign() int { return m.amount.Sign() }

// IsZero reports whether the amount is exactly zero.
func (m Money) IsZero() bool { return m.amount.IsZero() }

// Cmp returns -1, 0 or 1 as m is below, at or above n.
func (m Money) Cmp(n Money) int { return m.amount.Cmp(n.amount) }

// Round rounds halves away from zero.
func (m Money) Round(places int32) Money { return Money{m.amount.Round(places)} }

// String gives every digit.
func (m Money) String() string { return m.amount.String() }

// MarshalJSON writes a number with up to DataPlaces decimals.
func (m Money) MarshalJSON() ([]byte, error) { return []byte(m.Round(DataPlaces).String()), nil }

// UnmarshalJSON reads a number.
func (m *Money) UnmarshalJSON(text []byte) error { return m.amount.UnmarshalJSON(text) }

// Scan reads an SQL decimal. Queries cast money to varchar, which every engine hands over exactly; null is zero.
func (m *Money) Scan(value any) error { return scanDecimal(&m.amount, value) }

// Quantity is an exact amount of a meter's unit.
type Quantity struct{ decimal.Decimal }

// MarshalJSON writes a number with up to DataPlaces decimals.
func (q Quantity) MarshalJSON() ([]byte, error) { return []byte(q.Round(DataPlaces).String()), nil }

// Scan reads an SQL decimal, as Money.Scan does.
func (q *Quantity) Scan(value any) error { return scanDecimal(&q.Decimal, value) }

func scanDecimal(into *decimal.Decimal, value any) (err error) {
	switch text := value.(type) {
	case nil:
		*into = decimal.Zero
	case string:
		*into, err = decimal.NewFromString(text)
	default:
		err = fmt.Errorf("%T is not an exact number: cast the column to varchar", value)
	}
	return err
}

// Ratio returns a / b to StoredPlaces decimals. b must not be zero.
func Ratio(a, b decimal.Decimal) decimal.Decimal { return a.DivRound(b, StoredPlaces) }

// Sum adds amounts of one currency and basis.
func Sum(amounts ...Money) Money {
	var sum Money
	for _, amount := range amounts {
		sum = sum.Add(amount)
	}
	return sum
}

// Apportion rounds parts in place so that they add up to total, which is already rounded to places.
// The odd units go to the parts that rounding moved most, and to a part of zero only if all are zero.
func Apportion(total Money, places int32, parts ...*Money) {
	type loss struct {
		part *Money
		by   Money
	}
	var losses []loss
	left := total
	for _, part := range parts {
		rounded := part.Round(places)
		if !part.IsZero() {
			losses = append(losses, loss{part, part.Sub(rounded)})
		}
		*part, left = rounded, left.Sub(rounded)
	}
	if left.IsZero() || len(parts) == 0 {
		return
	}
	if len(losses) == 0 {
		losses = []loss{{part: parts[len(parts)-1]}}
	}
	sign := left.Sign()
	slices.SortStableFunc(losses, func(a, b loss) int { return sign * b.by.Cmp(a.by) })
	units := left.amount.Shift(places).Abs().BigInt()
	each, odd := new(big.Int).DivMod(units, big.NewInt(int64(len(losses))), new(big.Int))
	unit := Money{decimal.New(int64(sign), -places)}
	for i, l := range losses {
		*l.part = l.part.Add(unit.Mul(decimal.NewFromBigInt(each, 0)))
		if int64(i) < odd.Int64() {
			*l.part = l.part.Add(unit)
		}
	}
}
