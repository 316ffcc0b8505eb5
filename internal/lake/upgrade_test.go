package lake_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"spend/internal/lake"
	"spend/internal/testkit"
)

const released = "../store/testdata/released"

func TestAReleasedLakeIsTakenUpByItsStore(t *testing.T) {
	t.Parallel()
	const totals = "a actual 2022-02 28.00, a actual 2022-03 31.00, a actual 2022-04 40.00"
	p, store := inFolder(t), t.TempDir()
	must(0, os.CopyFS(p.target, os.DirFS(filepath.Join(released, "lake"))))
	must(0, os.CopyFS(store, os.DirFS(filepath.Join(released, "store"))))
	const former = "select sum(hash(date, cost, quantity, resource, meter, family, tags, thinned_days, month_closed))::varchar from LINES"
	before := p.read(t, former)
	equal(t, p.totals(t), totals)

	equal(t, p.publish(t, store, "a"), "+actual 2022-02 +actual 2022-03 +actual 2022-04")
	equal(t, p.read(t, former), before)
	equal(t, p.read(t, "select concat_ws(' ', count(*) filter (cost_basis = basis), count(unit_price)) from LINES"),
		"62 0")

	testkit.Load(t, store, filepath.Join(released, "exports"))
	p.publish(t, store, "a")
	equal(t, p.totals(t), totals)
	equal(t, p.read(t, `select count(*)::varchar from LINES
		where unit_price = 0.25 and (additional_info ->> 'Day')::int = day(date)`), "61")
}

func TestADamagedMonthStaysAsPublishedAndTheOthersGoOn(t *testing.T) {
	t.Parallel()
	p, store := inFolder(t), twoMonths(t)
	p.publish(t, store, "a")
	restate(t, store, "2022-03")
	restate(t, store, "2022-04")
	for _, path := range must(filepath.Glob(filepath.Join(store, "lines", "2022-03-*"))) {
		must(0, os.Truncate(path, 10))
	}
	_, err := lake.Publish(t.Context(), p.job(store, "a"))
	if err == nil || !strings.Contains(err.Error(), "2022-03 is damaged") {
		t.Errorf("got %v", err)
	}
	equal(t, p.totals(t), "a actual 2022-03 31.00, a actual 2022-04 60.00")
}
