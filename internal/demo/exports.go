package demo

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"spend/internal/bill"
)

const billingAccount = "1000000"

// export is a daily export of the whole billing account.
type export struct {
	name, dataset       string
	basis               bill.Basis
	format, compression string
	part                string
	encode              func([]line) ([]byte, error)
}

// exports makes a month's runs on both bases. The open month also keeps the run that its last one restates.
func exports(month bill.Month, services []service) ([]file, error) {
	runDays := []bill.Day{month.Last() + 5}
	if month == LastRunDay.Month() {
		runDays = []bill.Day{LastRunDay - 1, LastRunDay}
	}
	charges := estate()
	var common [][]line // by day of the month
	for day := month.First(); day <= min(month.Last(), story().Last); day++ {
		var lines []line
		for _, s := range services {
			lines = append(lines, s.lines(day)...)
		}
		for _, c := range charges {
			if l, used := c.line(day); used {
				lines = append(lines, l)
			}
		}
		common = append(common, lines)
	}
	var files []file
	for _, e := range []export{
		{"actual", "ActualCost", bill.Actual, "Csv", "Gzip", "part_0_0001.csv.gz", encodeCSV},
		{"amortized", "AmortizedCost", bill.Amortized, "Parquet", "None", "part_0_0001.parquet", encodeParquet},
	} {
		for _, runDay := range runDays {
			var lines []line
			for day := month.First(); day <= month.Last() && day < runDay; day++ {
				lines = append(append(lines, common[day.Number()-1]...), webServers(day, e.basis)...)
			}
			run, err := e.run(month, runDay, lines)
			if err != nil {
				return nil, fmt.Errorf("make the %s export for %s: %w", e.name, month, err)
			}
			files = append(files, run...)
		}
	}
	return files, nil
}

// object is JSON that is only ever written.
type object = map[string]any

func jsonFile(name string, content object) (file, error) {
	text, err := json.MarshalIndent(content, "", "  ")
	return file{name, append(text, '\n')}, err
}

// run makes a part and its manifest, laid out as Azure delivers them.
func (e export) run(month bill.Month, runDay bill.Day, lines []line) ([]file, error) {
	const compact = "20060102"
	id := luckOf(e.name + month.String()).and(int64(runDay)).guid()
	folder := path.Join(exportsFolder, e.name,
		month.First().Time().Format(compact)+"-"+month.Last().Time().Format(compact), id)
	content, err := e.encode(lines)
	if err != nil {
		return nil, err
	}
	part := file{path.Join(folder, e.part), content}
	manifest, err := jsonFile(path.Join(folder, "manifest.json"), object{
		"manifestVersion": "2024-04-01", "byteCount": len(content), "blobCount": 1, "dataRowCount": len(lines),
		"exportConfig": object{
			"exportName": e.name, "type": e.dataset, "timeFrame": "MonthToDate", "granularity": "Daily",
			"dataVersion": "2021-10-01",
			"resourceId": "/providers/Microsoft.Billing/billingAccounts/" + billingAccount +
				"/providers/Microsoft.CostManagement/exports/" + e.name,
		},
		"deliveryConfig": object{
			"partitionData": true, "dataOverwriteBehavior": "CreateNewReport", "fileFormat": e.format,
			"compressionMode": e.compression,
			"rootFolderPath":  exportsFolder,
		},
		"runInfo": object{
			"executionType": "Scheduled", "runId": id, "submittedTime": runDay.Time().Add(6 * time.Hour),
			"startDate": month.First().String() + "T00:00:00", "endDate": min(runDay, month.Last()).Time(),
		},
		"blobs": []object{{"blobName": part.name, "byteCount": len(content), "dataRowCount": len(lines)}},
	})
	return []file{part, manifest}, err
}

// The columns are some of an Enterprise Agreement's: the date, then numbers, then text.
const dateHeading = "Date"

func numberHeadings() []string { return []string{"Quantity", "CostInBillingCurrency", "UnitPrice"} }

func textHeadings() []string {
	return []string{
		"BillingCurrencyCode", "BillingAccountId", "BillingAccountName", "BillingProfileId", "SubscriptionId",
		"SubscriptionName",
		"ResourceGroup", "ResourceLocation", "ConsumedService", "ResourceId", "Tags",
		"MeterId", "MeterCategory", "MeterSubCategory", "MeterName", "UnitOfMeasure", "ChargeType", "PricingModel",
		"ReservationId",
	}
}

// description is all of a line but its date and numbers.
type description struct {
	resource
	category, subcategory, meter, unit, chargeType string
	reserved                                       bool
}

// texts spells each description once, since every day repeats it.
type texts map[description][]string

func (t texts) of(l line) []string {
	m := l.meter
	d := description{l.resource, m.category, m.subcategory, m.name, m.unit, l.chargeType, l.reserved}
	if t[d] == nil {
		model, reservation := "OnDemand", ""
		if l.reserved {
			model, reservation = "Reservation", reservationID()
		}
		t[d] = []string{
			"USD", billingAccount, "Made-up Shop", billingAccount, l.subscriptionID(), l.subscription,
			l.group, "eastus", l.provider(), l.id(), l.tags,
			luckOf(m.category + m.subcategory + m.name).guid(), m.category, m.subcategory, m.name, m.unit, l.chargeType,
			model, reservation,
		}
	}
	return t[d]
}

func encodeCSV(lines []line) ([]byte, error) {
	t, spelt := newTable(slices.Concat([]string{dateHeading}, numberHeadings(), textHeadings())), texts{}
	for _, l := range lines {
		t.add(append([]string{
			l.day.Time().Format("01/02/2006"), l.quantity.String(), l.cost.String(), l.meter.price.String(),
		}, spelt.of(l)...)...)
	}
	return t.finish()
}

// table is a CSV file that is packed as it is written.
type table struct {
	packed bytes.Buffer
	gzip   *gzip.Writer
	csv    *csv.Writer
}

func newTable(headings []string) *table {
	t := &table{}
	t.gzip, _ = gzip.NewWriterLevel(&t.packed, gzip.BestSpeed) // the level is valid
	t.csv = csv.NewWriter(t.gzip)
	t.add(headings...)
	return t
}

func (t *table) add(row ...string) { _ = t.csv.Write(row) } // finish reports any error

func (t *table) finish() ([]byte, error) {
	t.csv.Flush()
	err := errors.Join(t.csv.Error(), t.gzip.Close())
	return t.packed.Bytes(), err
}
