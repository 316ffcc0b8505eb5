package ingest_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spend/ingest"
	"spend/internal/store"
	kit "spend/internal/testkit"
)

func firstBlob(manifest map[string]any) map[string]any {
	return manifest["blobs"].([]map[string]any)[0]
}

func withoutCounts(manifest map[string]any) {
	manifest["dataRowCount"] = nil
	for _, listed := range manifest["blobs"].([]map[string]any) {
		listed["dataRowCount"] = nil
	}
}

func half(content []byte) []byte { return content[:len(content)/2] }

func lessALine(content []byte) []byte {
	return content[:bytes.LastIndexByte(bytes.TrimSpace(content), '\n')+1]
}

func TestABrokenRunLeavesTheLastGoodOneAndStopsNoOther(t *testing.T) {
	listing := func(name string) func(map[string]any) {
		return func(m map[string]any) { firstBlob(m)["blobName"] = name }
	}
	replace := func(content string) func([]byte) []byte { return func([]byte) []byte { return []byte(content) } }
	for name, test := range map[string]struct {
		manifest func(map[string]any)
		file     string
		damage   func([]byte) []byte // nil removes the file
		says     string
	}{
		"a missing part": {file: "part_1_0001.csv", says: "part_1_0001.csv, which is missing"},
		"a lost line": {
			file: "part_1_0001.csv", damage: lessALine, says: "14 rows but its manifest lists 15",
		},
		"a lost line, uncounted": {
			manifest: withoutCounts, file: "part_1_0001.csv", damage: lessALine, says: "cut off",
		},
		"a part of no bytes": {file: "part_1_0001.csv", damage: replace(""), says: "part_1_0001.csv"},
		"a part that is a web page": {
			file: "part_1_0001.csv", damage: replace("<html>Sign in</html>"), says: "part_1_0001.csv",
		},
		"a cut-off gzip": {
			manifest: withoutCounts, file: "part_1_0001.csv.gz", damage: half, says: "gzip data is cut off",
		},
		"no manifest yet":        {file: "manifest.json", says: "may still be writing"},
		"a cut-off manifest":     {file: "manifest.json", damage: half, says: "not a readable manifest"},
		"a manifest of no bytes": {file: "manifest.json", damage: replace(""), says: "not a readable manifest"},
		"a manifest of nothing":  {file: "manifest.json", damage: replace("{}"), says: "lists no parts"},
		"a manifest past the limit": {
			file: "manifest.json", damage: replace(strings.Repeat(" ", 4<<20) + "{}"), says: "limit of 4 MiB",
		},
		"a manifest nested deeply": {
			file: "manifest.json", damage: replace(strings.Repeat("[", 1<<20)), says: "not a readable manifest",
		},
		"a wrong total of rows": {
			manifest: func(m map[string]any) { m["dataRowCount"] = 31 }, says: "30 rows but it lists 31",
		},
		"a wrong count of parts": {
			manifest: func(m map[string]any) { m["blobCount"] = 3 }, says: "counts 3 parts but lists 2",
		},
		"a part listed twice":      {manifest: listing("part_1_0001.csv"), says: "twice"},
		"a part in a folder above": {manifest: listing("../part_0_0001.csv"), says: "outside its folder"},
		"the same on Windows":      {manifest: listing(`..\part_0_0001.csv`), says: "outside its folder"},
		"a part on another server": {
			manifest: listing("http://127.0.0.1/part_0_0001.csv"), says: "outside its folder",
		},
		"a run that ends first": {
			manifest: func(m map[string]any) {
				m["runInfo"].(map[string]any)["endDate"] = "2022-03-01"
			}, says: "makes no sense",
		},
		"a run of a century": {
			manifest: func(m map[string]any) {
				m["runInfo"].(map[string]any)["startDate"] = "1970-01-02"
			}, says: "makes no sense",
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newClient(t, april(1, 6))
			c.load()
			c.export(kit.Run{Lines: kit.Daily("2022-03")})
			good := with(april(2, 9), func(r *kit.Run) { r.Parts, r.Gzip = 2, strings.HasSuffix(test.file, ".gz") })
			folder := c.export(with(good, func(r *kit.Run) { r.Edit = test.manifest }))
			if test.damage != nil {
				c.edit(filepath.Join(folder, test.file), test.damage)
			} else if test.file != "" {
				c.must(os.Remove(filepath.Join(folder, test.file)))
			}
			receipt := c.try()
			c.refused(receipt, filepath.ToSlash(folder), test.says)
			equal(t, receipt.Failed(), false)
			c.holds("2022-03 31.00, 2022-04 30.00")
			equal(t, len(slices.DeleteFunc(c.stored(), func(name string) bool {
				return filepath.Ext(name) != ".parquet"
			})), 2)

			c.export(good)
			equal(t, c.load().Months[0].Cost.Decimal().String(), "60")
		})
	}
}

func TestWhenTheNewestRunIsBrokenTheOneBeforeCounts(t *testing.T) {
	c := newClient(t, april(1, 6), april(2, 7))
	c.edit(filepath.Join(c.export(april(3, 8)), "part_0_0001.csv"), lessALine)
	c.refused(c.try(), "29 rows")
	c.holds("2022-04 60.00")

	c.export(april(4, 9)) // and once it is superseded, it troubles nobody
	c.load()
	c.holds("2022-04 120.00")
}

func TestAnAbsolutePathInAManifestIsNotFollowed(t *testing.T) {
	c := newClient(t)
	elsewhere := kit.WriteFile(t, filepath.Join(t.TempDir(), "other.csv"), kit.CSV(kit.EA, kit.Daily("2022-04")))
	c.export(with(april(1, 6), func(r *kit.Run) {
		r.Edit = func(m map[string]any) { firstBlob(m)["blobName"] = elsewhere }
	}))
	c.refused(c.try(), "other.csv, which is missing")
	c.holds("")
}

func TestAnUnknownRowCountIsNotZero(t *testing.T) {
	c := newClient(t, with(april(1, 6), func(r *kit.Run) { r.Parts, r.Gzip, r.Edit = 3, true, withoutCounts }))
	c.load()
	c.holds("2022-04 30.00")
}

func TestEmptyRunsSucceedAndSaySo(t *testing.T) {
	empty := kit.Run{First: "2022-04-01", Submitted: "2022-05-09"}
	c := newClient(t, april(1, 6), empty, with(empty, func(r *kit.Run) {
		r.Submitted = "2022-05-10"
		r.Edit = func(m map[string]any) { m["blobs"], m["blobCount"], m["dataRowCount"] = nil, nil, nil }
	}))
	receipt := c.load()
	equal(t, receipt.Empty, 2)
	c.says(strings.Join(receipt.Warnings, ""), "has no rows")
	c.holds("2022-04 30.00")
}

func TestLegacyRunsGoByTheirFoldersTime(t *testing.T) {
	c := newClient(t)
	for made, dollars := range map[string]string{"202205021442": "1", "202205061442": "2"} {
		folder, lines := "daily/20220401-20220430/"+made+"/run/", kit.Daily("2022-04", kit.Line{Cost: dollars})
		modified := map[string]int{"1": 9, "2": 1}[dollars] // the older run was copied later
		c.file(folder+"000001.csv", modified, lines[:10])
		c.file(folder+"000002.csv", modified, lines[10:])
		manifest, err := json.Marshal(map[string]any{"manifestVersion": "2021-01-01", "blobCount": 2,
			"dataRowCount": 30, "blobs": []map[string]any{
				{"blobName": folder + "000001.csv", "dataRowCount": 10},
				{"blobName": folder + "000002.csv", "dataRowCount": 20},
			}})
		c.must(err)
		kit.WriteFile(t, filepath.Join(c.in, folder, "_manifest.json"), manifest)
	}
	c.load()
	c.holds("2022-04 60.00")
}

func TestPartsWithoutAManifestMustAllBeThere(t *testing.T) {
	c, lines := newClient(t), kit.Daily("2022-04")
	part := func(n int) { c.file(fmt.Sprintf("part_%d_0001.csv", n), 1, lines[10*n:10*n+10]) }
	part(0)
	part(2)
	c.refused(c.try(), "the part before part_2_0001.csv is missing")
	part(1)
	c.load()
	c.holds("2022-04 30.00")
	c.file("part_1_0001.csv.gz", 1, lines[10:20])
	c.refused(c.try(), "the same part twice")
}

func TestAFileThatGrowsDuringTheReadIsLeftForNextTime(t *testing.T) {
	c := newClient(t)
	c.file("april.csv", 1, kit.Between("2022-04-01", "2022-04-10"))
	c.options.Watch = func(p ingest.Progress) {
		if p.Read > 0 {
			c.file("april.csv", 2, kit.Daily("2022-04"))
		}
	}
	c.refused(c.try(), "april.csv", "changed")
	c.holds("")
	c.options.Watch = nil
	c.load()
	c.holds("2022-04 30.00")
}

func TestALongIngestThatIsInterruptedKeepsWhatItCommitted(t *testing.T) {
	c := newClient(t, april(1, 6), kit.Run{Lines: kit.Daily("2022-03")})
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	options := ingest.CommittingEachRun(c.options)
	options.Watch = func(p ingest.Progress) {
		if strings.Contains(p.Step, "March") {
			interrupt()
		}
	}
	c.change(func(w *store.Writer) error {
		_, err := ingest.Run(ctx, w, []string{c.in}, options)
		equal(t, errors.Is(err, context.Canceled), true)
		return nil
	})
	c.holds("2022-04 30.00")
	equal(t, c.load().Unchanged, 1)
	c.holds("2022-03 31.00, 2022-04 30.00")
}
