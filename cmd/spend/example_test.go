package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"spend/internal/testkit"
)

func TestTheExampleIsTheDemosReport(t *testing.T) {
	t.Parallel()
	const example = "../../examples/report"
	demo, err := loadDemo()
	if err != nil {
		t.Fatal(err)
	}
	out := t.TempDir()
	spend(t, ".", "report", "--store", filepath.Join(demo, ".spend"), "--month", "2022-04", "--today", "2022-12-01",
		"--name", "Demo Shop", "--budget", "9000", "--notes", example+"/2022-04.notes.md", "--out", out)
	if *update {
		if err := os.RemoveAll(filepath.Join(example, "charts")); err != nil {
			t.Fatal(err)
		}
	}
	err = fs.WalkDir(os.DirFS(out), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == ".lock" {
			return err
		}
		got, kept := read(t, filepath.Join(out, name)), filepath.Join(example, name)
		if *update {
			testkit.WriteFile(t, kept, []byte(got))
		}
		if read(t, kept) != got {
			t.Errorf(
				"examples/report/%s is out of date: run go test ./cmd/spend -run Example -update, and read the diff",
				name)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
