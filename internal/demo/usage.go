package demo

import (
	"time"

	"github.com/shopspring/decimal"

	"spend/internal/bill"
	"spend/internal/tariff"
)

const (
	// sparkIdle is how long the pool stays up after the night's last notebook.
	sparkIdle = 45 * time.Minute
	// quantityPlaces is how finely a bill gives quantities.
	quantityPlaces = 8
)

// use is a meter of a service, or of a pipeline, trigger or pool within it.
type use struct {
	child string
	meter tariff.Meter
}

// tally adds up a day's activity runs and billed nanoseconds, in the order that they first appear.
type tally struct {
	order []use
	sums  map[use]int64
}

func (t *tally) add(child string, family tariff.Family, on tariff.Runtime, amount int64) {
	if amount == 0 {
		return
	}
	u := use{child, tariff.Meter{Family: family, Runtime: on}}
	switch family {
	case tariff.DataFlowVCore:
		u.meter = tariff.Meter{Family: family, Tier: tariff.General}
	case tariff.SparkVCore:
		u.meter = tariff.Meter{Family: family}
	default:
	}
	if t.sums[u] == 0 {
		t.order = append(t.order, u)
	}
	t.sums[u] += amount
}

// lines bills the day's runs.
func (s service) lines(day bill.Day) []line {
	const pool = "/bigDataPools/sparkprod"
	t := tally{sums: map[use]int64{}}
	for _, p := range s.pipelines {
		var own, trigger string
		if s.billsByPipeline {
			own, trigger = "/pipelines/"+p.name, "/triggers/"+p.trigger.name
		}
		t.add(trigger, tariff.Orchestration, tariff.Azure, int64(len(p.firings(day))))
		var sparkCores int64
		for r := range p.runs(day) {
			class, _ := tariff.ClassOf(r.kind)
			t.add(own, tariff.Orchestration, r.runtime, 1)
			t.add(own, class.Family(r.runtime), r.runtime, int64(r.billed(class)))
			if tariff.UsesSpark(r.kind) {
				sparkCores = r.units
				t.add(pool, tariff.SparkVCore, "", sparkCores*int64(r.length))
			}
		}
		t.add(pool, tariff.SparkVCore, "", sparkCores*int64(sparkIdle))
	}
	var lines []line
	prices := tariff.ListPrices()
	for _, u := range t.order {
		m, per := s.meter(u.meter), int64(time.Hour)
		m.price = prices[u.meter].Decimal()
		if u.meter.Family == tariff.Orchestration {
			m.unit, m.price, per = "1K", m.price.Shift(3), 1000
		}
		r := s.resource
		r.child = u.child
		lines = append(lines, usage(day, r, m, share(t.sums[u], per)))
	}
	return lines
}

// meter spells a meter as the service's bill does.
func (s service) meter(m tariff.Meter) meter {
	named := meter{category: factoryCategory, subcategory: factoryCategory, unit: hour}
	prefix := "Cloud"
	switch {
	case m.Family == tariff.SparkVCore:
		return meter{
			category:    synapseCategory,
			subcategory: synapseCategory + " Serverless Apache Spark Pool - Memory Optimized", name: "vCore",
			unit: hour,
		}
	case m.Family == tariff.DataFlowVCore:
		return meter{
			category: factoryCategory, subcategory: factoryCategory + " Data Flow - General Purpose", name: "vCore",
			unit: hour,
		}
	case s.synapse:
		named.category, named.subcategory, prefix = synapseCategory, synapseCategory+" Pipelines", "Azure Hosted IR"
	case m.Runtime == tariff.SelfHosted:
		prefix = "Self Hosted"
	}
	named.name = prefix + " " + map[tariff.Family]string{
		tariff.Orchestration: "Orchestration Activity Run", tariff.CloudMovement: "Data Movement",
		tariff.SelfHostedMovement: "Data Movement",
		tariff.PipelineActivity:   "Pipeline Activity", tariff.ExternalActivity: "External Pipeline Activity",
	}[m.Family]
	return named
}

func share(n, of int64) decimal.Decimal {
	return decimal.NewFromInt(n).DivRound(decimal.NewFromInt(of), quantityPlaces)
}
