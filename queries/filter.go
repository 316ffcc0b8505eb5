package queries

import (
	"slices"
	"strings"

	"spend/internal/bill"
	"spend/internal/tariff"
)

// filters spells the scope's conditions, all of which must hold.
func (s Scope) filters() (all []string) {
	var done []bill.Dimension
	for _, first := range s.Where {
		if first.Exclude {
			all = append(all, "not coalesce("+strings.Join(s.matches(first), " or ")+", false)")
			continue
		}
		if slices.Contains(done, first.Dimension) {
			continue
		}
		done = append(done, first.Dimension)
		var either []string
		for _, c := range s.Where {
			if c.Dimension == first.Dimension && !c.Exclude {
				either = append(either, s.matches(c)...)
			}
		}
		all = append(all, "("+strings.Join(either, " or ")+")")
	}
	return all
}

// matches lists the ways in which a line can have the value that a condition names.
func (s Scope) matches(c Condition) []string {
	pieces := c.Pieces()
	key := s.Key(c.Dimension)
	if _, isTag := c.Dimension.TagKey(); isTag { // its value is kept with any outer spaces, and a filter's is not
		key = "trim(" + key + ")"
	}
	either := []string{fits(key, pieces)}
	if name := s.Name(c.Dimension); name != s.Value(c.Dimension) {
		either = append(either, fits("lower("+name+")", pieces))
	}
	if c.Value != "" && c.NamesBlank() {
		either = append(either, s.Key(c.Dimension)+" = ''")
	}
	if c.Dimension == bill.Region {
		for i, piece := range pieces {
			pieces[i] = bill.RegionID(piece)
		}
		either = append(either, fits("region", pieces))
	}
	if c.Dimension == bill.Family && len(pieces) == 1 {
		if labelled := tariff.Families(func(t tariff.Traits) bool { return c.Names(t.Label) }); len(labelled) > 0 {
			either = append(either, "family = "+text(labelled[0]))
		}
	}
	if len(c.OrMeterIDs) > 0 {
		either = append(either, "meter_id in ("+texts(c.OrMeterIDs)+")")
	}
	for _, key := range c.OrKeys {
		var parts []string
		for _, part := range key {
			parts = append(parts, fits(s.Key(part.Dimension), part.Pieces()))
		}
		either = append(either, "("+strings.Join(parts, " and ")+")")
	}
	return either
}

// fits tests a lower-case value for the pieces, with any text between them.
func fits(value string, pieces []string) string {
	if len(pieces) == 1 {
		return value + " = lower(" + text(pieces[0]) + ")"
	}
	literal := strings.NewReplacer("%", "!%", "_", "!_", "!", "!!")
	var escaped []string
	for _, piece := range pieces {
		escaped = append(escaped, literal.Replace(piece))
	}
	return value + " like lower(" + text(strings.Join(escaped, "%")) + ") escape '!'"
}
