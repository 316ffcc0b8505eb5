package export

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/unicode/norm"

	"spend/ingest/internal/cell"
	"spend/ingest/internal/delimited"
	"spend/internal/bill"
	"spend/internal/store"
)

// role is a series' part in a reservation or savings plan, which betrays the basis of a file.
type role uint8

const (
	ordinary role = iota
	coveredUsage
	unusedCommitment
	commitmentPurchase
)

// description is what is kept of a series to handle its further lines.
type description struct {
	series  int32
	role    role
	remarks uint16
}

// maxKeys bounds the cache when some unknown column, such as a row number, makes every record differ.
const maxKeys = 1 << 18

// describer does the text work for a file, once per series.
type describer struct {
	*reader
	layout  *layout
	dialect delimited.Dialect
	style   convention
	known   map[xxh3.Uint128]description
	// texts holds each field's tidied values by their raw bytes: series share most of them.
	texts   [fieldCount]map[string]string
	fields  [][]byte
	values  [fieldCount]string
	tags    tagReader
	details detailReader
	kin     kinReader
}

func newDescriber(r *reader, l *layout, dialect delimited.Dialect, style convention) *describer {
	d := &describer{reader: r, layout: l, dialect: dialect, style: style}
	d.reset()
	return d
}

func (d *describer) reset() {
	d.known, d.details = map[xxh3.Uint128]description{}, detailReader{known: map[string]string{}}
	d.kin.reset()
	for f := range d.texts {
		d.texts[f] = map[string]string{}
	}
}

func (d *describer) of(key xxh3.Uint128, record []byte) (description, error) {
	if known, ok := d.known[key]; ok {
		return known, nil
	}
	if len(d.known) >= maxKeys {
		d.reset()
	}
	if err := d.split(record); err != nil {
		return description{}, err
	}
	kind := d.kindKey()
	known, found := d.likeEarlier(kind)
	if found {
		d.known[key] = known
		return known, nil
	}
	err := d.readValues()
	if err == nil {
		known, err = d.describe()
		d.remember(kind, known)
	}
	d.known[key] = known
	return known, err
}

// split checks the whole record and fills fields.
func (d *describer) split(record []byte) (err error) {
	if d.fields, err = d.dialect.Split(d.fields[:0], record); err != nil {
		return err
	}
	if len(d.fields) != len(d.layout.headings) {
		return errFieldCount(len(d.fields), len(d.layout.headings))
	}
	return nil
}

func (d *describer) readValues() (err error) {
	for f := ignored + 1; f < fieldCount; f++ {
		d.values[f] = ""
		for _, column := range d.layout.columns[f] {
			raw := d.fields[column]
			value, ok := d.texts[f][string(raw)]
			if !ok {
				if value, err = d.tidy(f, delimited.Unquote(raw)); err != nil {
					return fmt.Errorf("%s %w", d.layout.headings[column], err)
				}
				d.texts[f][string(raw)] = value
			}
			d.values[f] = value
			if value != "" {
				break
			}
		}
	}
	return nil
}

// nones are Azure's ways to say that there is none.
var nones = []string{"NULL", "null", "Unassigned", "Not applicable", "00000000-0000-0000-0000-000000000000"}

// tidy gives a text the one spelling that the store keeps, and "" for Azure's many ways to say none.
func (d *describer) tidy(f field, raw []byte) (string, error) {
	if !utf8.Valid(raw) {
		return "", errors.New(
			"is not UTF-8 text: save the file as CSV UTF-8, or name its encoding, as in --encoding windows-1252")
	}
	// One name must not become two because a Mac split an accent, or a web page gave a no-break space.
	text := strings.TrimSpace(norm.NFC.String(strings.ReplaceAll(string(raw), "\x00", "")))
	if f != tags {
		text = strings.ReplaceAll(text, "\u00a0", " ")
	}
	if unless(text, nones...) == "" {
		return "", nil
	}
	switch f { //nolint:exhaustive // the rest keep their spelling
	case resourceID, resourceName, resourceGroup, meterID, commitment:
		return strings.ToLower(text), nil
	case subscription, account, profile:
		// A data frame turns enrollment 1234567 into 1234567.0, which would pass for another account and count twice.
		id := strings.TrimSuffix(strings.ToLower(text[strings.LastIndexByte(text, '/')+1:]), ".0")
		return unless(id, "0", "00000000-0000-0000-0000-000000000000"), nil
	case region, chargeDetail, commitmentType, commitmentStatus:
		return cell.Fold(text), nil
	case currency:
		code, err := bill.CurrencyAsWritten(cell.Fold(norm.NFKC.String(text)))
		if err != nil {
			return "", fmt.Errorf("%.40q is not a currency: replace it with a three-letter code, such as USD or EUR",
				text)
		}
		return string(code), nil
	case tags:
		return d.tags.read(text), nil
	case periodStart, periodEnd:
		// The end of a billing period often proves the order of day and month when no charge date does.
		_, evidence, err := cell.Date(text, d.style.dayFirst)
		d.dates.evidence |= evidence & cell.Proof
		if errors.Is(err, cell.ErrOtherOrder) && d.options.DateOrder == "" {
			return "", fmt.Errorf("%.40q %w", text, err)
		}
	}
	return text, nil
}

func (d *describer) describe() (description, error) {
	v := &d.values
	var known description
	if v[tags] == badTags {
		v[tags], known.remarks = "", known.remarks|1<<unreadableTags
	}
	if v[tagKey] != "" {
		tag, err := d.groupedTag(v[tagKey], v[tagValue])
		if err != nil {
			return known, err
		}
		v[tags] = cmp.Or(v[tags], tag)
	}
	v[meter], v[resourceID] = cmp.Or(v[meter], v[meterID]), cmp.Or(v[resourceID], namedResource(v))
	if cutAll(v) {
		known.remarks |= 1 << longName
	}
	d.about[d.subject()] = true
	if v[provider] != "" && !strings.Contains(strings.ToLower(v[provider]), "microsoft") {
		known.remarks |= 1 << otherCloud
	}
	if d.layout.inDollars {
		v[currency] = "USD"
	}
	if given := string(d.options.Currency); v[currency] == "" && given == "" {
		return known, errors.New("it does not say its currency: add --currency, as in --currency USD")
	} else if v[currency] = cmp.Or(v[currency], given); given != "" && given != v[currency] {
		known.remarks |= 1 << otherCurrency
	}
	if _, err := bill.ParseCurrency(v[currency]); err != nil {
		known.remarks |= 1 << unknownCurrency
	}
	series := store.Series{
		Currency: v[currency], Service: v[service], Subcategory: v[subcategory], Meter: v[meter], MeterID: v[meterID],
		Unit:    v[unit],
		Product: v[product], ResourceID: v[resourceID], SubscriptionName: v[subscriptionName], Region: v[region],
		Subscription:  cmp.Or(v[subscription], segmentAfter(v[resourceID], "/subscriptions/")),
		ResourceGroup: cmp.Or(v[resourceGroup], segmentAfter(v[resourceID], "/resourcegroups/")),
		Commitment:    v[commitment], Customer: v[customer], CostCenter: v[costCenter],
		Account: v[account], Profile: v[profile], Layout: d.layout.name, Tags: v[tags],
	}
	series.Details = d.details.read(d.layout, d.fields, d.style.mark)
	series.ChargeType, series.PricingModel, known.role = classifyCharge(v, d.layout.name == focus)
	if chargeTypes[cell.Fold(v[chargeType])] == "" {
		known.remarks |= 1 << unknownCharge
	}
	if v[exchangeRate] != "" {
		rate, evidence, err := cell.Number([]byte(v[exchangeRate]), d.style.mark)
		if err != nil {
			return known, fmt.Errorf("the exchange rate %.40q %w", v[exchangeRate], err)
		}
		series.ExchangeRate, d.numbers.evidence = rate, d.numbers.evidence|evidence&cell.Proof
	}
	start, _, _ := cell.Date(v[periodStart], d.style.dayFirst) // zero when it names none
	if d.content.Rows == 0 || start < d.content.BilledFrom {
		d.content.BilledFrom = start
	}
	known.series = d.loader.Series(series)
	return known, nil
}

// subject returns what tells the line at hand from another file's of the same day and owner, if anything does.
func (d *describer) subject() string {
	switch v := &d.values; {
	case d.layout.name == partnerCenter && v[invoice] != "":
		return store.AboutInvoice + v[invoice]
	case d.layout.name != download:
	case d.asked != "":
		return "subscription:" + d.asked
	case v[subscriptionName] != "" && v[subscription]+v[resourceID] == "":
		return "name:" + strings.ToLower(v[subscriptionName])
	}
	return ""
}

func segmentAfter(id, marker string) string {
	_, rest, _ := strings.Cut(id, marker)
	segment, _, _ := strings.Cut(rest, "/")
	return segment
}

func unless(text string, nones ...string) string {
	for _, none := range nones {
		if text == none {
			return ""
		}
	}
	return text
}
