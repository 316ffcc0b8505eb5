package demo

import (
	"strings"
	"time"

	"spend/internal/bill"
	"spend/internal/tariff"
)

// service is a factory or a Synapse workspace.
type service struct {
	resource
	synapse         bool
	billsByPipeline bool
	// logged is the days that run history is written for.
	logged    bill.Period
	pipelines []pipeline
}

// pipeline runs its activities one after another, and stops at one that fails.
type pipeline struct {
	name       string
	trigger    trigger
	live       bill.Period
	activities []activity
	// rows is what a run usually copies; quiet is the percentage of runs that find nothing.
	rows, quiet int64
	// reloads is set when every run copies the whole table.
	reloads bool
}

// trigger fires every so often, counting from an hour of the day in UTC.
type trigger struct {
	name  string
	every time.Duration
	hour  int
}

type activity struct {
	name, kind string
	runtime    tariff.Runtime
	// seconds is the usual duration.
	seconds int64
	// units is a cloud copy's DIUs, or the vCores of a data flow or Spark pool.
	units        int64
	source, sink connection
	// failsOneIn is zero for an activity that never fails.
	failsOneIn int64
	// body is what a ForEach runs, that many times.
	body  *activity
	times int64
	// replacement takes the activity's place from the day replaced.
	replacement *activity
	replaced    bill.Day
}

// connection is one end of a copy. A copy's source and sink types are its format plus "Source" and "Sink".
type connection struct{ name, format, dataset, linkedService string }

func (a activity) on(day bill.Day) activity {
	if a.replacement != nil && day >= a.replaced {
		return *a.replacement
	}
	return a
}

// takes gives the activity another duration from a day on.
func (a activity) takes(seconds int64, day bill.Day) activity {
	later := a
	later.seconds = seconds
	a.replacement, a.replaced = &later, day
	return a
}

func dataServices() []service { return []service{retailFactory(), financeFactory(), workspace()} }

func shopAPI() connection { return connection{"shop_api", "Rest", "RestResource", "RestService"} }
func lake() connection    { return connection{"lake", "Parquet", "Parquet", "AzureBlobFS"} }
func warehouse() connection {
	return connection{"warehouse", "AzureSql", "AzureSqlTable", "AzureSqlDatabase"}
}

func cloudCopy(name string, source, sink connection, seconds int64) activity {
	return activity{
		name: name, kind: "Copy", runtime: tariff.Azure, units: tariff.MinDIUs, source: source, sink: sink,
		seconds: seconds,
	}
}

// twoCopies loads a staging table and copies that to the target, until a table swap does the second step.
func twoCopies(first, second int64) []activity {
	toTarget := cloudCopy("copy_to_target", warehouse(), warehouse(), second)
	toTarget.replaced = SwapDay
	toTarget.replacement = &activity{
		name: "swap_tables", kind: "SqlServerStoredProcedure", runtime: tariff.Azure, sink: warehouse(), seconds: 4,
	}
	return []activity{cloudCopy("copy_to_staging", shopAPI(), warehouse(), first), toTarget}
}

// retailFactory bills by pipeline, so it needs run history, which is large, only for the month that advice is asked of.
func retailFactory() service {
	s := service{
		resource:        production("rg-data", "Microsoft.DataFactory/factories", "adf-retail", dataTags),
		billsByPipeline: true, logged: april(),
	}
	const (
		established = "orders order_lines customers baskets payments refunds stock shipments returns products promotions reviews vouchers"
		added       = "clicks searches wishlists loyalty gift_cards pickups couriers tickets"
		nightly     = "suppliers contracts invoices budgets staff rotas stores regions brands categories margins forecasts campaigns " +
			"newsletters surveys warehouses routes vehicles tariffs taxes currencies calendars audits leases assets energy waste " +
			"web_logs app_events stock_history price_history footfall weather"
		nightlyChained = 27
	)
	for i, table := range strings.Fields(established + " " + added) {
		p := pipeline{
			name: "load_" + table, trigger: trigger{"every_10_minutes", 10 * time.Minute, 0}, live: story(),
			activities: twoCopies(18+int64(i%7)*4, 12+int64(i%5)*3), rows: 40 + luckOf(table).below(900),
			quiet: 20 + int64(i%4)*20,
		}
		if i >= len(strings.Fields(established)) {
			p.live = from(GoLiveDay)
		}
		s.pipelines = append(s.pipelines, p)
	}

	prices := cloudCopy("copy_all_prices", shopAPI(), lake(), 200)
	prices.units, prices.failsOneIn = 16, 8
	hourly := trigger{"hourly", time.Hour, 0}
	s.pipelines = append(s.pipelines,
		pipeline{
			name: "sync_prices", trigger: hourly, live: story(), activities: []activity{prices}, rows: 180_000,
			reloads: true,
		},
		pipeline{name: "sync_stores", trigger: hourly, live: story(), rows: 25, activities: []activity{
			{name: "list_stores", kind: "Lookup", runtime: tariff.Azure, source: warehouse(), seconds: 6},
			{
				name: "for_each_store", kind: "ForEach", runtime: tariff.Azure, times: 12,
				body: new(cloudCopy("copy_store", shopAPI(), lake(), 9)),
			},
		}})

	for i, table := range strings.Fields(nightly) {
		l := luckOf(table)
		p := pipeline{
			name: "nightly_" + table, trigger: trigger{"nightly", 24 * time.Hour, 2}, live: story(),
			rows: 20_000 + l.below(400_000),
		}
		p.activities = twoCopies(90+l.below(300), 40+l.below(100))
		if i >= nightlyChained {
			p.activities = []activity{cloudCopy("copy_to_lake", shopAPI(), lake(), 400+l.below(500))}
		}
		s.pipelines = append(s.pipelines, p)
	}
	return s
}

// financeFactory does not bill by pipeline, so only its run history says where the money goes.
func financeFactory() service {
	s := service{
		resource: production("rg-finance", "Microsoft.DataFactory/factories", "adf-finance", financeTags),
		logged:   from(migrationDay.Month().First()),
	}
	for i, table := range []string{"ledger", "payables", "receivables", "payroll"} {
		s.pipelines = append(s.pipelines, pipeline{
			name: "erp_" + table, trigger: trigger{"every_6_hours", 6 * time.Hour, 1}, live: story(), rows: 900_000,
			activities: []activity{{
				name: "copy_from_erp", kind: "Copy", runtime: tariff.SelfHosted, seconds: 2400 - int64(i)*450,
				source: connection{format: "SqlServer"}, sink: lake(),
			}},
		})
	}
	flow := activity{name: "shape_ledger", kind: "ExecuteDataFlow", runtime: tariff.Azure, units: 16, seconds: 366}
	migration := cloudCopy("copy_from_s3", connection{format: "Binary"}, connection{format: "Binary"}, 3000)
	migration.units = tariff.MaxDIUs
	s.pipelines = append(s.pipelines,
		pipeline{
			name: "publish_ledger", trigger: trigger{"every_2_hours", 2 * time.Hour, 0}, live: story(), rows: 2000,
			activities: []activity{flow.takes(224, tuningDay)},
		},
		pipeline{
			name: "migrate_archive", trigger: trigger{"every_3_hours", 3 * time.Hour, 0},
			live:       bill.Period{First: migrationDay, Last: migrationDay + 2},
			activities: []activity{migration},
		})
	return s
}

func workspace() service {
	notebook := func(name string, minutes int64) activity {
		return activity{name: name, kind: "SynapseNotebook", runtime: tariff.Azure, units: 64, seconds: minutes * 60}
	}
	return service{
		resource: production("rg-analytics", "Microsoft.Synapse/workspaces", "syn-analytics", dataTagsRespelt),
		synapse:  true, logged: from(migrationDay.Month().First()),
		pipelines: []pipeline{{name: "lakehouse_nightly", trigger: trigger{"nightly", 24 * time.Hour, 3}, live: story(),
			activities: []activity{
				notebook("merge_sales", 150).takes(45*60, tuningDay),
				notebook("build_dimensions", 35),
				notebook("score_customers", 20).takes(34*60, slowerDay),
				notebook("optimize_tables", 25),
			}}},
	}
}
