//go:build trino

package trino_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"spend/internal/testkit"
)

// firstTable is the table of lines as the first release made it.
const firstTable = `create table lake.%s.lines (
	date date, cost decimal(38, 18), quantity decimal(38, 18), currency varchar, unit varchar, service varchar,
	subcategory varchar, meter varchar, meter_id varchar, family varchar, runtime varchar, product varchar,
	resource varchar, resource_name varchar, resource_id varchar, pipeline varchar, resource_group varchar,
	subscription varchar, subscription_name varchar, region varchar, charge_type varchar, pricing_model varchar,
	commitment varchar, customer varchar, cost_center varchar, billing_account varchar, billing_profile varchar,
	exchange_rate decimal(38, 18), layout varchar, tags map(varchar, varchar), month_days_covered varchar,
	month_closed boolean, thinned_days integer, thinned_weekend_quantity decimal(38, 18), month_coverage varchar,
	client varchar, basis varchar, month varchar
) with (format = 'PARQUET', partitioned_by = array['client', 'basis', 'month'], external_location = 'file://%s/lines')`

// releasedLake asks a lake and a table of the first release, and then publishes a newer client beside its files.
func (s *server) releasedLake(t *testing.T) {
	const released = "../store/testdata/released"
	one := s.newSite(t)
	check(t, os.CopyFS(one.dir, os.DirFS(filepath.Join(released, "lake"))))
	for _, statement := range []string{
		"create schema lake." + one.schema,
		fmt.Sprintf(firstTable, one.schema, one.dir),
		"create table lake." + one.schema + ".activity_runs (id varchar, resource varchar, pipeline varchar, " +
			"pipeline_run_id varchar, activity varchar, type varchar, status varchar, started timestamp, ended timestamp, " +
			"seconds double, runtime varchar, billed_as varchar, billed_hours double, staged_hours double, source varchar, " +
			"sink varchar, dius double, row_count double, bytes double, copy_seconds double, queue_seconds double, " +
			"tier varchar, cores double, startup_seconds double, sink_seconds double, sink_partitions double, pool varchar, " +
			"client varchar, month varchar) with (partitioned_by = array['client', 'month'])",
		"call lake.system.sync_partition_metadata('" + one.schema + "', 'lines', 'FULL')",
	} {
		must(s.admin.ExecContext(t.Context(), statement))
	}
	const filled = `select client || ' ' || cast(cast(sum(cost) as integer) as varchar) || ' ' ||
		cast(count(unit_price) as varchar) from costs group by client order by 1`
	old := one.open(t)
	equal(t, total(t, old), "40")
	contains(t, column(old.Answer(t.Context(), filled)), "a 99 0")

	store := filepath.Join(t.TempDir(), "store")
	testkit.Load(t, store, filepath.Join(released, "exports"))
	check(t, one.publish(t, store, "b"))
	both := column(one.open(t).Answer(t.Context(), filled))
	contains(t, both, "a 99 0")
	contains(t, both, "b 99 89")
	equal(t, s.adminText(t, "select max(cost_basis) from lake."+one.schema+".lines"), "actual")
	equal(t, s.adminText(t, "select max(invoice_section) from lake."+one.schema+".costs"), "Retail")
}
