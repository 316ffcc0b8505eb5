//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"

	"github.com/shopspring/decimal"

	"spend/internal/bill"
)

const (
	// steadyShare is one in how many lines of a short-lived bill belongs to a resource that stays.
	steadyShare = 20
	workspaces  = 40
)

// workerParts are what each worker is billed for.
var workerParts = []kind{
	{"Virtual Machines", "Microsoft.Compute/virtualMachines", "",
		`{"UsageType":"ComputeHR","ServiceType":"Standard_E8s_v5","VCPUs":8}`, 0,
		[]meter{{"Esv5 Series", "E8s v5", "1 Hour", 504_000, 1, false}}},
	{"Storage", "Microsoft.Compute/disks", "-containerRootVolume", "", 0,
		[]meter{{"Premium SSD Managed Disks", "P15 LRS Disk", "1/Month", 38_010_000, 0.0014, false}}},
	{"Virtual Network", "Microsoft.Network/publicIPAddresses", "-publicIP", "", 0,
		[]meter{{"IP Addresses", "Standard IPv4 Static Public IP", "1 Hour", 5_000, 1, false}}},
}

// writeWorkers writes a month in which nearly every line is a series of its own: each job run has new machines, disks
// and addresses, and some 500 bytes of tags that no other run has.
func writeWorkers(w io.Writer, month bill.Month, lines int) (total, error) {
	steady := lines / steadyShare
	all, err := writeLines(w, estate()[:steady/28], month.Period(), steady)
	if err != nil {
		return all, err
	}
	out, random := bufio.NewWriterSize(w, 1<<20), rand.New(rand.NewPCG(uint64(month), 19))
	billingPeriod := month.First().Time().Format(slashDate) + "," + month.Last().Time().Format(slashDate)
	const nameGap, tagsGap = "\x01", "\x02"
	var templates [workspaces][]series
	for n := range templates {
		for _, k := range workerParts {
			s := describe(k, k.meters[0], nameGap+k.prefix, regions[n%len(regions)], n,
				fmt.Sprint("databricks-rg-lake", n, "-x7k2"), tagsGap)
			templates[n] = append(templates[n], s)
		}
	}
	var text []byte
	var sum int64
	for written := steady; written < lines; {
		day := month.First() + bill.Day((written-steady)*month.Period().Len()/(lines-steady))
		workspace, hours, tags := random.IntN(workspaces), 0.2+3*random.Float64(), runTags(random, day)
		for range 2 + random.IntN(7) {
			filled := strings.NewReplacer(nameGap, fmt.Sprintf("%016x%016x", random.Uint64(), random.Uint64()),
				tagsGap, tags)
			for _, s := range templates[workspace][:min(len(workerParts), lines-written)] {
				quantity := int64(s.usual * hours * 1e6)
				text = s.line(text[:0], day.Time().Format(slashDate), quantity, billingPeriod)
				_, _ = filled.WriteString(out, string(text)) // Flush reports it
				sum, written = sum+quantity*s.price, written+1
			}
		}
	}
	return all.plus(total{lines - steady, decimal.New(sum, -costPlaces)}), out.Flush()
}

// runTags returns a job run's tags, with their quotes doubled for a CSV.
func runTags(random *rand.Rand, day bill.Day) string {
	job, run := random.IntN(400), random.Uint64()>>14
	cluster := fmt.Sprintf("%s-%06d-%08x", day.Time().Format("0102"), random.IntN(240000), random.Uint32())
	return strings.ReplaceAll(fmt.Sprintf(`"Vendor": "Databricks","Creator": "%[1]s","ClusterId": "%[2]s",`+
		`"ClusterName": "job-%[3]d-run-%[4]d-nightly_cluster","JobId": "%[3]d","RunName": "load_table_%[3]d_%[4]d",`+
		`"DatabricksEnvironment": "workerenv-%[5]d","databricks-instance-name": "%016[6]x%016[7]x",`+
		`"management_service": "instance_manager_service","RunId": "%[4]d","team": "%[8]s","env": "prod",`+
		`"databricks-environment": "true"`,
		guid(job), cluster, job, run, 1e15+job, random.Uint64(), random.Uint64(), teams[job%len(teams)]), `"`, `""`)
}
