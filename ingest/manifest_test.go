package ingest

import (
	"encoding/json"
	"slices"
	"testing"

	"spend/ingest/internal/source"
)

// Whatever a manifest says, its run is refused, or is made of the files beside it, each taken once.
func FuzzManifest(f *testing.F) {
	f.Add(
		`{"manifestVersion":"2024-04-01","blobCount":1,"dataRowCount":2,"blobs":[{"blobName":"a/part_0_0001.csv","byteCount":9}],
		"exportConfig":{"type":"FocusCost","resourceId":"/subscriptions/a/providers/Microsoft.CostManagement/exports/x","granularity":"Daily"},
		"runInfo":{"submittedTime":"2022-05-06T09:30:00Z","startDate":"2022-04-01T00:00:00","endDate":"2022-04-30T00:00:00Z"}}`)
	f.Add(
		`{"manifestVersion":"2021-01-01","blobs":[{"blobName":"part_0_0001.csv"},{"blobName":"x\\part_0_0001.csv.gz"}]}`)
	f.Add(`{"blobs":[{"blobName":"../notes.txt"},null]}`)
	f.Fuzz(func(t *testing.T, text string) {
		var m manifest
		if json.Unmarshal([]byte(text), &m) != nil {
			return
		}
		beside := []string{"/run/notes.txt", "/run/part_0_0001.csv", "/run/part_1_0001.csv.gz"}
		objects := []source.Object{{Location: "/run/manifest.json"}}
		for _, location := range beside {
			objects = append(objects, source.Object{Location: location, Size: 9})
		}
		d := groupFolder(nil, "/run", objects)[0]
		var accounted []string
		for _, o := range d.follow(&m) {
			accounted = append(accounted, o.Location)
		}
		for _, p := range d.parts {
			accounted = append(accounted, p.Location)
		}
		slices.Sort(accounted)
		if !slices.Equal(accounted, beside) {
			t.Errorf("its parts and the files left over are %q", accounted)
		}
		if days := d.run.Period.Len(); days > maxRunDays+1 {
			t.Errorf("it covers %d days", days)
		}
	})
}
