package analyze

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"spend/internal/bill"
	"spend/queries"
)

// Key says which lines a row stands for.
type Key []Part

// Part is a row's value of one dimension.
type Part struct {
	Dimension bill.Dimension
	// Value is an ID where the dimension has them; Name is what people call it. Both are empty for lines with none.
	Value, Name string
}

// Part returns the key's part for a dimension, or the zero Part.
func (k Key) Part(d bill.Dimension) Part {
	if at := slices.IndexFunc(k, func(p Part) bool { return p.Dimension == d }); at >= 0 {
		return k[at]
	}
	return Part{}
}

// MarshalJSON writes an object by dimension.
func (k Key) MarshalJSON() ([]byte, error) {
	values := map[bill.Dimension]string{}
	for _, p := range k {
		values[p.Dimension] = p.Value
	}
	return json.Marshal(values)
}

// id is equal for keys that differ only in letter case, which drifts in bills.
func (k Key) id() string {
	var id strings.Builder
	for _, p := range k {
		id.WriteString(strings.ToLower(p.Value) + "\x00")
	}
	return id.String()
}

// preferred picks one spelling of a key, whatever order they came in.
func (k Key) preferred(other Key) Key {
	if slices.CompareFunc(k, other, func(a, b Part) int {
		return cmp.Or(cmp.Compare(a.Value, b.Value), cmp.Compare(a.Name, b.Name))
	}) < 0 {
		return other
	}
	return k
}

// grouping is the data of the queries that include group_columns.sql.
type grouping struct {
	queries.Scope
	By []bill.Dimension
	// Apart lists the subscriptions that top.sql tells apart.
	Apart []string
	// CostsOnly is set when nothing is worked out by meter, so that meters matter only as keys.
	CostsOnly bool
	// Kept, when not nil, holds the hashes of the rows that stand out of the crowd.
	Kept    []string
	renames Renames
	// Marked is set for a query whose lines say in is_kept whether they are of those rows.
	Marked bool
}

// ByMeter reports whether results must tell meters apart.
func (g grouping) ByMeter() bool { return !g.CostsOnly || slices.ContainsFunc(g.By, namesMeter) }

func (g *grouping) findRenames(ctx context.Context, e Engine, window bill.Period) (err error) {
	if g.ByMeter() {
		g.renames, err = FindRenames(ctx, e, g.During(window))
	}
	return err
}

// KeyDimensions lists the dimensions of a key. It keeps like-named meters of different services and subcategories
// apart.
func KeyDimensions(by []bill.Dimension) []bill.Dimension {
	all := slices.Clone(by)
	for _, d := range []bill.Dimension{bill.Service, bill.Subcategory} {
		if slices.Contains(by, bill.Meter) && !slices.Contains(by, d) {
			all = append(all, d)
		}
	}
	return all
}

// group is a result's key and meter.
type group struct {
	key   Key
	meter Meter
}

// scan reads the columns of group_columns.sql, and then the rest. Meters come out under their latest names.
func (g grouping) scan(scan func(...any) error, into *group, rest ...any) error {
	into.key = make(Key, len(g.By))
	var columns []any
	for i, d := range g.By {
		into.key[i].Dimension = d
		columns = append(columns, &into.key[i].Value, &into.key[i].Name)
	}
	m := &into.meter
	if g.ByMeter() {
		columns = append(columns, &m.ID, &m.Service, &m.Subcategory, &m.Name)
	}
	err := scan(append(columns, rest...)...)
	*m = g.renames.Latest(*m)
	for i, d := range g.By {
		if namesMeter(d) {
			into.key[i] = Part{d, m.value(d), m.value(d)}
		}
	}
	return err
}
