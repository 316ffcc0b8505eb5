package report

import (
	"fmt"
	"path"
	"slices"
	"strconv"

	"spend/internal/bill"
	"spend/internal/receipt"
	"spend/internal/words"
)

// mostListed keeps a page short when there are hundreds of runs. The JSON has them all.
const mostListed = 5

// Receipt shows what an ingest loaded, replaced, skipped and refused. The caller logs why it was refused.
func Receipt(r receipt.Receipt) Result {
	result := Result{
		Page: []Block{Paragraph(loadedSentence(r))}, Value: receiptValue(r), Records: changeRecords(r.Months),
		Warnings: fewWarnings(r.Warnings),
	}
	if len(r.Months) > 0 {
		result.Next = "spend top says what happened."
		result.Page = append(result.Page, changeTable(r.Months))
	}
	items := slices.Concat(
		brief(itemsOf(r.Loaded, func(l receipt.LoadedRun) string {
			return fmt.Sprintf("Loaded %s: %s, %s", runName(l.Run, l.Location), l.Period, words.Count(l.Lines, "line"))
		}), "--format json"),
		brief(itemsOf(r.Replaced, func(old receipt.Replacement) string {
			return fmt.Sprintf("Replaced %s on %s of %s by %s", runName(old.Run, old.Location), dayWords(old.Days),
				old.Month, few(old.By, 2))
		}), "--format json"),
		itemsOf(r.Restatements, func(s bill.Restatement) string {
			return fmt.Sprintf("Restated %s %s cost, which had closed: %s", s.Month, s.Basis,
				restated(s.Currency, bill.MoneyOf(s.Before), bill.MoneyOf(s.After), s.Meters))
		}),
		brief(skippedItems(r.Skipped), "--format json"),
		brief(itemsOf(r.Refused, func(s receipt.Skip) string {
			return "Refused " + receipt.ShortLocation(s.Location)
		}), "--format json"),
	)
	if len(items) > 0 {
		result.Page = append(result.Page, items)
	}
	if r.Refilled > 0 {
		result.Page = append(result.Page,
			Note(fmt.Sprintf("Read %s again for columns that the store lacked.",
				words.Count(r.Refilled, "unchanged run"))))
	}
	if r.Forgotten > 0 {
		result.Page = append(result.Page, Note("Add --again to load what was forgotten."))
	}
	return result
}

func loadedSentence(r receipt.Receipt) string {
	var loaded, left []string
	if len(r.Loaded) > 0 {
		lines := 0
		for _, run := range r.Loaded {
			lines += run.Lines
		}
		loaded = append(loaded, fmt.Sprintf("%s (%s)", words.Count(len(r.Loaded), "run"), words.Count(lines, "line")))
	}
	if h := r.History; h.Files > 0 {
		loaded = append(loaded, fmt.Sprintf("%s of run history (%s)", words.Count(h.Files, "file"),
			words.Count(max(0, h.Runs-h.Previous), "new activity run")))
	}
	for _, c := range []struct {
		n    int
		what string
	}{
		{r.Unchanged, "unchanged"}, {r.Superseded, "superseded by newer runs"}, {r.Empty, "empty"},
		{r.Forgotten, "forgotten"},
		{len(r.Skipped), "skipped"}, {len(r.Refused), "refused"},
	} {
		if c.n > 0 {
			left = append(left, grouped(c.n)+" "+c.what)
		}
	}
	if len(loaded) == 0 {
		loaded = []string{"nothing new"}
	}
	if len(left) == 0 {
		return "Loaded " + words.And(loaded) + "."
	}
	return "Loaded " + words.And(loaded) + "; " + words.And(left) + "."
}

// skippedItems has an item for each reason.
func skippedItems(skipped []receipt.Skip) Items {
	var reasons []string
	names := map[string][]string{}
	for _, s := range skipped {
		if names[s.Reason] == nil {
			reasons = append(reasons, s.Reason)
		}
		names[s.Reason] = append(names[s.Reason], path.Base(s.Location))
	}
	return itemsOf(reasons, func(reason string) string {
		return fmt.Sprintf("Skipped %s: %s", few(names[reason], 2), reason)
	})
}

func changeTable(months []receipt.MonthChange) Table {
	table := Table{
		Columns: slices.Concat(texts("Month", "Basis", "Currency"), figures("Lines", "Cost", "Was", "Change")),
	}
	for _, m := range months {
		was, change := "", "new"
		if !m.New {
			was = m.Currency.Figure(m.Previous)
			change = Signed(m.Currency.Figure(m.Cost.Round(m.Currency.Places()).
				Sub(m.Previous.Round(m.Currency.Places()))))
		}
		table.Add(m.Month.String(), string(m.Basis), string(m.Currency), grouped(m.Lines), m.Currency.Figure(m.Cost),
			was, change)
	}
	return table
}

func changeRecords(months []receipt.MonthChange) [][]string {
	records := [][]string{{"month", "basis", "currency", "lines", "cost", "previous", "restated"}}
	for _, m := range months {
		records = append(records, []string{
			m.Month.String(), string(m.Basis), string(m.Currency), strconv.Itoa(m.Lines), datum(m.Cost),
			datum(m.Previous), strconv.FormatBool(m.Restated),
		})
	}
	return records
}

func receiptValue(r receipt.Receipt) any {
	r.Loaded = append([]receipt.LoadedRun{}, r.Loaded...)
	r.Replaced = append([]receipt.Replacement{}, r.Replaced...)
	r.Months = append([]receipt.MonthChange{}, r.Months...)
	r.Skipped = append([]receipt.Skip{}, r.Skipped...)
	r.Refused = append([]receipt.Skip{}, r.Refused...)
	r.Warnings = append([]string{}, r.Warnings...)
	return struct {
		receipt.Receipt
		Restatements []restatementJSON `json:"restatements"`
	}{r, restatementValues(r.Restatements)}
}

func fewWarnings(warnings []string) []string {
	const most = 2 * mostListed
	if len(warnings) <= most+1 {
		return warnings
	}
	return append(warnings[:most:most],
		fmt.Sprintf("and %d more warnings, which --format json lists", len(warnings)-most))
}

func itemsOf[T any](values []T, lead func(T) string) (items Items) {
	for _, value := range values {
		items = append(items, Item{Lead: lead(value)})
	}
	return items
}

// brief cuts a long list short, and names the flag that shows all of it.
func brief(items Items, flag string) Items {
	if len(items) <= mostListed {
		return items
	}
	const shown = mostListed - 2
	return append(items[:shown:shown],
		Item{Lead: fmt.Sprintf("and %s more, which %s lists", grouped(len(items)-shown), flag)})
}

// few spells the first names of a list, and counts the rest.
func few(names []string, most int) string {
	if len(names) > most {
		names = append(names[:most:most], grouped(len(names)-most)+" more")
	}
	return words.And(names)
}

func grouped(n int) string { return words.Grouped(strconv.Itoa(n)) }
