package trino

import (
	"database/sql"
	"maps"
	"slices"
	"strings"
)

// session gives the properties of every query.
func (a address) session() map[string]string {
	return map[string]string{
		a.catalog + ".timestamp_precision": "MICROSECONDS",
		// Another publisher may have removed a month and not yet told the cluster.
		a.catalog + ".ignore_absent_partitions": "true",
	}
}

// besideSmallTables is the header for a query that joins the lines only to small tables, which stand on the right.
// A lake has no statistics, so Trino would otherwise send every line to another worker for each join.
func (a address) besideSmallTables() sql.NamedArg {
	properties := a.session()
	properties["join_distribution_type"], properties["join_reordering_strategy"] = "BROADCAST", "NONE"
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		pairs = append(pairs, name+"="+properties[name])
	}
	return sql.Named("X-Trino-Session", strings.Join(pairs, ","))
}
