package reportdir

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"spend/analyze"
	"spend/internal/testkit"
)

type line = testkit.Line

var daily, on, between = testkit.Daily, testkit.On, testkit.Between

func month(text string) analyze.Question {
	return analyze.Question{Month: testkit.Month(text), Today: testkit.Day("2022-12-01")}
}

var april = month("2022-04")

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func text(t *testing.T, e analyze.Engine, q analyze.Question, o Options) string {
	t.Helper()
	markdown, _, err := Markdown(t.Context(), e, q, o)
	check(t, err)
	return string(markdown)
}

// write returns the files of the folder, after writing a report into it.
func write(t *testing.T, e analyze.Engine, q analyze.Question, o Options) map[string]string {
	t.Helper()
	if o.Out == "" {
		o.Out = t.TempDir()
	}
	_, err := Write(t.Context(), e, q, o)
	check(t, err)
	return filesIn(t, o.Out)
}

func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	files, root := map[string]string{}, os.DirFS(dir)
	check(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == ".lock" {
			return err
		}
		content, err := fs.ReadFile(root, name)
		files[name] = string(content)
		return err
	}))
	return files
}

var padding = regexp.MustCompile(` +`)

// says expects each phrase, or its absence if it starts with "!". The padding of tables does not count.
func says(t *testing.T, report string, phrases ...string) {
	t.Helper()
	plain := padding.ReplaceAllString(report, " ")
	for _, phrase := range phrases {
		if phrase, absent := strings.CutPrefix(phrase, "!"); strings.Contains(plain, phrase) == absent {
			t.Errorf("%q should be %s", phrase, map[bool]string{true: "absent", false: "there"}[absent])
			defer t.Log(report)
		}
	}
}

func file(t *testing.T, name, content string) string {
	t.Helper()
	return testkit.WriteFile(t, filepath.Join(t.TempDir(), name), []byte(content))
}

// growing costs $31 in March and $60 in April.
func growing(t *testing.T) analyze.Engine {
	t.Helper()
	return testkit.Store(t, daily("2022-03"), daily("2022-04", line{Quantity: "8"}))
}

func TestWritersTakeTurnsAndGiveTheSameBytes(t *testing.T) {
	s, shared := growing(t), t.TempDir()
	var writers sync.WaitGroup
	for range 3 {
		writers.Go(func() {
			if _, err := Write(t.Context(), s, april, Options{Out: shared}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if alone := write(t, growing(t), april, Options{}); len(alone) != 7 || !maps.Equal(alone, filesIn(t, shared)) {
		t.Errorf("another store and folder gave other bytes, in %d files", len(alone))
	}
}

func TestALaterMonthLeavesAReportAsItWas(t *testing.T) {
	later := testkit.Store(t, daily("2022-03"), daily("2022-04", line{Quantity: "8"}),
		daily("2022-05", line{Quantity: "9"}))
	if before, after := text(t, growing(t), april, Options{}), text(t, later, april, Options{}); before != after {
		t.Errorf("before May was loaded:\n%s\nafter:\n%s", before, after)
	}
}

func TestAChartThatIsNoLongerShownIsRemoved(t *testing.T) {
	s, out := growing(t), t.TempDir()
	write(t, s, april, Options{Out: out})
	files := write(t, s, april, Options{Out: out, Template: file(t, "short.md", "{{.Trend.Chart}}")})
	if len(files) != 4 || files["charts/2022-04-months.svg"] == "" || files["2022-04.xlsx"] == "" {
		t.Errorf("%d files are left", len(files))
	}
}

func TestNotesAreReadAsPeopleSaveThemAndNeverTouched(t *testing.T) {
	s := growing(t)
	for name, saved := range map[string]string{
		"plain": "**é** one\n\ntwo\n", "Notepad": "\ufeff**é** one\r\n\r\ntwo",
		"UTF-16": "\xff\xfe*\x00*\x00\xe9\x00*\x00*\x00 \x00o\x00n\x00e\x00\n\x00\n\x00t\x00w\x00o\x00",
	} {
		out := filepath.Dir(file(t, "2022-04.notes.md", saved))
		files := write(t, s, april, Options{Out: out})
		says(t, files["2022-04.md"], "## Notes\n\n**é** one\n\ntwo\n\n##")
		says(t, files["2022-04.html"], "<strong>é</strong> one")
		if files["2022-04.notes.md"] != saved {
			t.Errorf("%s: the notes were changed", name)
		}
	}
	says(t, text(t, s, april, Options{Notes: file(t, "n.md", " \n")}), "!## Notes")
	says(t, text(t, s, april, Options{Notes: file(t, "n.md", "{{.Cost}}")}), "{{.Cost}}")
}

func TestATemplateGetsFiguresAndSections(t *testing.T) {
	own := "# {{.Client}} {{.Month}}\n{{.Previous}} {{.Cost}} {{.Change}} {{.Share}}\n{{range .Meters}}- {{.Name}}: {{.Why}}\n{{end}}" +
		"{{with .Owners}}owners{{end}}{{.Owners}}{{.Owners.Body}}\n{{.Drivers.Body}}"
	says(t, text(t, growing(t), april, Options{Client: "A*B", Template: file(t, "own.md", own)}),
		"# A\\*B 2022-04\n$31.00 $60.00 +$29.00 +93.5%\n- Cloud Data Movement (Data Factory v2): More usage",
		"| **Total** |", "!owners", "!nil", "!## ")
}

func TestABadFileOfTheAuthorsIsNamedAndLosesNothing(t *testing.T) {
	s, out := growing(t), t.TempDir()
	before := write(t, s, april, Options{Out: out})
	for want, o := range map[string]Options{
		"own.md:2:2: a report has no .Sumary: did you mean .Summary?": {Template: file(t, "own.md", "#\n{{.Sumary}}")},
		"own.md:1: unclosed action":                                   {Template: file(t, "own.md", "{{.Summary")},
		"writes nothing":                                              {Template: file(t, "own.md", "")},
		"read the template":                                           {Template: "missing.md"},
		"read the notes":                                              {Notes: "missing.md"},
		"n.md is not UTF-8":                                           {Notes: file(t, "n.md", "caf\xe9")},
		"never close it":                                              {Notes: file(t, "n.md", "```\nselect 1")},
		"over the limit of 4 MB": {
			Notes: file(t, "n.md", strings.Repeat("a", mostText+1)),
		},
		"would be written over": {Notes: filepath.Join(out, "2022-04.md")},
	} {
		o.Out = out
		if _, err := Write(t.Context(), s, april, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if !maps.Equal(before, filesIn(t, out)) {
		t.Error("a failure changed the folder")
	}
}
