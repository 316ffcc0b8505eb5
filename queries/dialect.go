package queries

import (
	"fmt"
	"strings"
	"text/template"

	"spend/internal/bill"
	"spend/internal/engine"
)

// Dialect is an engine's way of spelling SQL.
type Dialect int

// The dialects. Relations are in DuckDB's unless they have a Dialect method.
const (
	DuckDB Dialect = iota
	Trino
)

func dialectOf(relations Relations) Dialect {
	if r, ok := relations.(engine.Speaker[Dialect]); ok {
		return r.Dialect()
	}
	return DuckDB
}

// spelt returns a function that puts its arguments into the dialect's format.
func (d Dialect) spelt(duckDB, trino string) func(...any) string {
	return func(args ...any) string { return fmt.Sprintf([...]string{DuckDB: duckDB, Trino: trino}[d], args...) }
}

// functions is what a file may call. Every value enters SQL through one of these, and
// whatever engines spell differently is spelt here.
func functions(d Dialect) template.FuncMap {
	return template.FuncMap{
		"text":          text,
		"texts":         texts,
		"date":          date,
		"parquet":       func(paths []string) string { return parquet(paths, true) },
		"parquetAlike":  func(paths []string) string { return parquet(paths, false) },
		"literalPath":   func(path string) string { return text(unglob(path)) },
		"catalogue":     catalogue,
		"computeGroups": computeGroups,
		"managedGroups": managedGroups,
		"servicesOf":    servicesOf,
		"folded":        folded,
		"regionID":      regionID,
		"eachCost":      d.spelt(`unnest(dates) as "date", unnest(costs) as cost`, `"date", cost`),
		"eachQuantity":  d.spelt("unnest(quantities) as quantity", "quantity"),
		"joined":        d.spelt("string_agg(%v, ' ')", "array_join(array_agg(%v), ' ')"),
		// digits spells a decimal. Trino holds all of a query's text in its heap, and most of that would be zeros.
		"digits":    d.spelt("cast(%v as varchar)", "rtrim(rtrim(cast(%v as varchar), '0'), '.')"),
		"bitOr":     d.spelt("bit_or(%v)", "bitwise_or_agg(%v)"),
		"lowestBit": d.spelt("round(log2(%[1]v & -%[1]v))", "round(log2(bitwise_and(%[1]v, -%[1]v)))"),
		"hash":      d.hash,
		"micros":    d.spelt("epoch_us(%v)", "cast(round(to_unixtime(%v) * 1e6) as bigint)"),
		// Hashes keep the embedded engine's memory small.
		"countDistinct": d.spelt("count(distinct hash(%v))", "count(distinct %v)"),
		// Trino's own percentiles are approximate.
		"median":   d.spelt("median(%v)", ofSorted("(v[(cardinality(v) + 1) / 2] + v[cardinality(v) / 2 + 1]) / 2")),
		"quantile": d.spelt("quantile_disc(%v, %v)", ofSorted("v[cast(ceil(cardinality(v) * %[2]v) as bigint)]")),
		// eachDay repeats a relation's rows for each "day" from that of started to that of ended.
		"eachDay": d.spelt(
			`select *, unnest(generate_series(date_trunc('day', started), date_trunc('day', ended), interval 1 day)) as "day" from (%v)`,
			`select * from (%v) cross join unnest(sequence(date_trunc('day', started), date_trunc('day', ended), interval '1' day)) as days ("day")`),
	}
}

// hash stands in a join for a list of values. It is not the same on the two engines.
// DuckDB's hardly mixes every eighth byte, and is the same for .../rg-32/.../r32 and .../rg-36/.../r36. So each text is
// hashed again, four bytes on. Value by value, that is done once for each distinct text of a file.
func (d Dialect) hash(list string) string {
	var parts []string
	for _, value := range members(list) {
		parts = append(parts, d.spelt("'....' || (%v)", "coalesce(cast(%v as varchar), chr(30))")(value))
	}
	return d.spelt("hash(%v, %v)", "from_big_endian_64(xxhash64(to_utf8(concat_ws(chr(31), %[2]v))))")(
		list, strings.Join(parts, ", "))
}

// members splits a list of SQL values at the commas that are in no brackets and no quotes.
func members(list string) (values []string) {
	start, depth, quoted := 0, 0, false
	for i, r := range list + "," {
		switch {
		case r == '\'':
			quoted = !quoted
		case quoted:
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case r == ',' && depth == 0:
			values, start = append(values, strings.TrimSpace(list[start:i])), i+1
		}
	}
	return values
}

// text quotes a value. NUL would end the statement early, and is in no stored name.
func text(value any) string {
	return "'" + strings.NewReplacer("'", "''", "\x00", "").Replace(fmt.Sprint(value)) + "'"
}

// texts quotes the members of an "in" list.
func texts(values []string) string {
	if len(values) == 0 {
		return "null"
	}
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = text(value)
	}
	return strings.Join(quoted, ", ")
}

func date(day bill.Day) string { return "date " + text(day) }

// tag is null for a line without the key. Trino's subscript would fail there, and the engines' element_at differ.
func tag(key string) string {
	return fmt.Sprintf("case when contains(map_keys(tags), %[1]s) then tags[%[1]s] end", text(key))
}

// ofSorted is Trino's format for an aggregate that picks from v, the sorted values of a group that are not null.
func ofSorted(pick string) string {
	return "transform(array[array_sort(array_agg(%[1]v) filter (where %[1]v is not null))], v -> " + pick + ")[1]"
}

// folded spells a name as the catalogue does. Real bills hold no-break spaces.
// DuckDB runs replace once for each distinct name, but a regular expression for every row.
func folded(column string) string {
	spaced := "replace(replace(lower(" + column + "), '-', ' '), '\u00a0', ' ')"
	// Each space gets a hyphen after it, which goes together with the next space if there is one.
	return "trim(replace(replace(replace(" + spaced + ", ' ', ' -'), '- ', ''), '-', ''))"
}

// regionID is bill.RegionID for DuckDB, of a column that is folded already. Two texts bind faster than a long case.
func regionID(column string) string {
	aliases, ids := bill.RegionAliases()
	list := func(names []string) string { return "string_split(" + text(strings.Join(names, " ")) + ", ' ')" }
	return fmt.Sprintf("coalesce(%s[list_position(%s, %s)], %[3]s)", list(ids), list(aliases), column)
}

// parquet reads exactly the given files: DuckDB would take their paths as globs, and month=04 in one as a column.
// mixed is for files whose columns may differ, which must then all be opened to plan a query.
func parquet(paths []string, mixed bool) string {
	escaped := make([]string, len(paths))
	for i, path := range paths {
		escaped[i] = unglob(path)
	}
	return fmt.Sprintf("read_parquet([%s], hive_partitioning = false, union_by_name = %t)", texts(escaped), mixed)
}

func unglob(path string) string {
	return strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(path)
}
