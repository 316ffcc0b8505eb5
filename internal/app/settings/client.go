package settings

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"spend/analyze"
	"spend/ingest"
	"spend/internal/bill"
)

// Client is one [clients.ID] table. The zero value serves a store that belongs to no client.
type Client struct {
	ID string `toml:"-"`
	// Revision changes with the settings file, and with the folder that its paths start from.
	Revision string   `toml:"-"`
	Name     string   `toml:"name"`
	Sources  []string `toml:"sources"`
	Store    string   `toml:"store"`
	Reports  string   `toml:"reports"`
	Credential
	// ARMEndpoint is where scopes are pulled from, in a sovereign cloud.
	ARMEndpoint string `toml:"arm_endpoint"`
	// Currency and Basis are the defaults of questions.
	Currency currency `toml:"currency"`
	Basis    basis    `toml:"basis"`
	Amounts
	Owners
	Rebilling
	// FiscalYearStart is the number of the financial year's first month.
	FiscalYearStart *int `toml:"fiscal_year_start"`
	// Tag is the key by which reports show who owns the cost.
	Tag      string `toml:"tag"`
	Template string `toml:"template"`
	// Firm is the file's, and so the same for every client.
	Firm Firm `toml:"-"`
	// Aliases maps a tag key to the one that it stands for.
	Aliases map[string]string `toml:"tag_aliases"`
	Known   []Known           `toml:"known"`
	Decisions
	// StaleAfter overrides the days without a new export run that its schedule allows.
	StaleAfter int    `toml:"stale_after_days"`
	Publish    string `toml:"publish"`
	Engine     string `toml:"engine"`
	Files      Files  `toml:"files"`
}

// Budget is a monthly limit for the lines that its filters keep.
type Budget struct {
	Name   string   `toml:"name"`
	Amount Amount   `toml:"amount"`
	Where  []Filter `toml:"where"`
}

// Files supplies what a client's files do not say, as the flags of ingest do.
type Files struct {
	Currency  currency    `toml:"currency"`
	Basis     basis       `toml:"basis"`
	DateOrder dateOrder   `toml:"date_order"`
	Decimal   decimalMark `toml:"decimal"`
	Encoding  string      `toml:"encoding"`
}

// Hints returns the settings as ingest takes them.
func (f Files) Hints() ingest.Hints {
	return ingest.Hints{
		Basis: f.Basis.value, Currency: f.Currency.value, DateOrder: f.DateOrder.value, DecimalMark: f.Decimal.value,
		Encoding: f.Encoding,
	}
}

// Ask fills in what a question leaves to the client's settings.
func (c Client) Ask(q analyze.Question) analyze.Question {
	q.Currency = cmp.Or(q.Currency, c.Currency.value)
	q.Basis = cmp.Or(q.Basis, c.Basis.value)
	q.Teams = bill.Teams{Rules: c.rules, Tag: bill.TagKey(c.Tag)}
	q.TagAliases = map[string][]string{}
	for _, alias := range slices.Sorted(maps.Keys(c.Aliases)) {
		key := bill.TagKey(c.Aliases[alias])
		q.TagAliases[key] = append(q.TagAliases[key], bill.TagKey(alias))
	}
	for _, k := range c.Known {
		q.Known = append(q.Known, k.event())
	}
	q.Dismissed, q.Changes = c.dismissals(), c.changes(c.Currency.value)
	return q.Sharing()
}

// YearStart returns the number of the financial year's first month.
func (c Client) YearStart() int { return *cmp.Or(c.FiscalYearStart, new(1)) }

// Invoice returns the total of a month's invoice, or nil when none is set.
func (c Client) Invoice(of bill.Month) *bill.Money {
	if amount, set := c.Invoices[month{of}]; set {
		return &amount.Money
	}
	return nil
}

// Amount is money as TOML writes it, read without a detour through a float.
type Amount struct{ bill.Money }

// UnmarshalText reads a number, quoted or not.
func (a *Amount) UnmarshalText(text []byte) (err error) {
	a.Money, err = bill.ParseMoney(strings.ReplaceAll(string(text), "_", ""))
	return err
}

// Value returns nil for an amount that is not set.
func (a *Amount) Value() *bill.Money {
	if a == nil {
		return nil
	}
	return &a.Money
}

// Filter is written as after --where.
type Filter struct{ bill.Filter }

// UnmarshalText reads a filter.
func (f *Filter) UnmarshalText(text []byte) (err error) {
	f.Filter, err = bill.ParseFilter(string(text))
	return err
}

// month is a struct because the decoder would read the key of a bare bill.Month as a number.
type month struct{ bill.Month }

type dateOrder struct{ value string }

func (d *dateOrder) UnmarshalText(text []byte) (err error) {
	d.value, err = ingest.ParseDateOrder(string(text))
	return err
}

type decimalMark struct{ value byte }

func (d *decimalMark) UnmarshalText(text []byte) (err error) {
	d.value, err = ingest.ParseDecimalMark(string(text))
	return err
}

type currency struct{ value bill.Currency }

func (c *currency) UnmarshalText(text []byte) (err error) {
	c.value, err = bill.ParseCurrency(string(text))
	return err
}

type basis struct{ value bill.Basis }

func (b *basis) UnmarshalText(text []byte) (err error) {
	b.value, err = bill.ParseBasis(string(text))
	return err
}
