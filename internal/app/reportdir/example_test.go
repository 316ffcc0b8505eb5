package reportdir

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"spend/ingest"
	"spend/internal/demo"
	"spend/internal/testkit"
)

const exampleFolder = "../../../examples/report"

var update = flag.Bool("update", false, "rewrite examples/report")

func TestTheExampleIsTheDemosReport(t *testing.T) {
	dir := t.TempDir()
	check(t, demo.Write(t.Context(), dir))
	storeDir := filepath.Join(dir, ".spend")
	testkit.Ingest(t, storeDir, ingest.Options{Today: demo.LastRunDay}, demo.Sources(dir)...)
	const notes = "2022-04.notes.md"
	got := write(t, testkit.Open(t, storeDir), april,
		Options{Client: "Demo Shop", Budget: money("9000"), Notes: filepath.Join(exampleFolder, notes)})
	addsUp(t, got["2022-04.html"])
	if *update {
		check(t, os.RemoveAll(filepath.Join(exampleFolder, "charts")))
		for name, content := range got {
			testkit.WriteFile(t, filepath.Join(exampleFolder, name), []byte(content))
		}
	}
	kept := filesIn(t, exampleFolder)
	for name, content := range got {
		if kept[name] != content {
			t.Errorf(
				"examples/report/%s is out of date: run go test ./internal/app/reportdir -update, and read the difference",
				name)
		}
	}
}
