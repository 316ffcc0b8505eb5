package reportdir

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spend/analyze"
	"spend/internal/bill"
	"spend/internal/testkit"
)

// restating is a store at $1 a day from March to June, to which late charges can be added.
type restating struct {
	t   *testing.T
	dir string
}

func newRestating(t *testing.T) restating {
	r := restating{t, filepath.Join(t.TempDir(), "store")}
	testkit.Load(t, r.dir, testkit.Exports(t, testkit.Closed(between("2022-03-01", "2022-06-30"))...))
	return r
}

func (r restating) open() analyze.Engine { return testkit.Open(r.t, r.dir) }

func (r restating) restateApril(submitted, late string) analyze.Engine {
	lines := slices.Concat(daily("2022-04"), on("2022-04-30", line{Meter: "Late Meter", Cost: late}))
	testkit.Load(r.t, r.dir, testkit.Exports(r.t, testkit.Run{Lines: lines, Submitted: submitted}))
	return r.open()
}

func TestNothingWritesOverAFinalReport(t *testing.T) {
	r, out := newRestating(t), t.TempDir()
	sent := write(t, r.open(), april, Options{Out: out, Final: true})
	s := r.restateApril("2022-05-20", "7")
	for _, final := range []bool{false, true} {
		w, err := Write(t.Context(), s, april, Options{Out: out, Final: final})
		if err != nil || !w.Frozen || !maps.Equal(sent, filesIn(t, out)) {
			t.Errorf("with Final %v: frozen is %v, error %v", final, w.Frozen, err)
		}
	}
}

func TestTheNextReportOpensWithTheCorrectionUntilOneIsSent(t *testing.T) {
	r := newRestating(t)
	draft, final := Options{Out: t.TempDir()}, Options{Final: true}
	final.Out = draft.Out
	write(t, r.open(), april, final)
	may, june := month("2022-05"), month("2022-06")
	says(t, text(t, r.open(), may, draft), "!Correction", "!Restatements")

	s := r.restateApril("2022-05-20", "7")
	const first = "We reported $30.00 for April 2022. Azure's data has changed since, and the month now stands at $37.00, which is $7.00 more."
	opening, _, _ := strings.Cut(text(t, s, may, draft), "| Cost")
	says(t, opening, first, "Late Meter (Data Factory v2), +$7.00")
	says(t, text(t, s, june, draft), first, "from $30.00 to $37.00 (+$7.00)")
	says(t, text(t, s, month("2022-03"), draft), "!Correction")

	write(t, s, may, final)
	says(t, text(t, s, june, draft), "!Correction", "!Restatements")
	says(t, text(t, r.restateApril("2022-06-20", "2"), june, draft), "We reported $37.00 for April 2022",
		"$32.00, which is $5.00 less", "!from $30.00")
}

func TestACorrectionFollowsItsOwnSeriesAndClient(t *testing.T) {
	r, out := newRestating(t), t.TempDir()
	write(t, r.open(), april, Options{Out: out, Store: r.dir, Final: true})
	s, may := r.restateApril("2022-05-20", "7"), month("2022-05")
	says(t, text(t, s, may, Options{Store: r.dir}), "Correction")

	part := may
	part.Where = []bill.Filter{{Dimension: bill.Meter, Value: "Cloud Data Movement"}}
	says(t, text(t, s, part, Options{Out: out}), "!Correction", "!Restatements")

	other := testkit.Store(t,
		between("2022-04-01", "2022-05-31", line{Subscription: testkit.SubscriptionB, Quantity: "8"}))
	says(t, text(t, other, may, Options{Out: out}), "!Correction", "!$30.00")
}

func TestAnOpenMonthCannotBeFinal(t *testing.T) {
	s, out := testkit.StoreOf(t, testkit.MonthToDate("2022-04-10", between("2022-04-01", "2022-04-10"))), t.TempDir()
	_, err := Write(t.Context(), s, april, Options{Out: out, Final: true})
	if err == nil || !strings.Contains(err.Error(), "still open") || len(filesIn(t, out)) > 0 {
		t.Errorf("got %v", err)
	}
}

func TestDamagedFinalFiguresAreNotPassedOver(t *testing.T) {
	out := t.TempDir()
	testkit.WriteFile(t, FinalPath(out, april.Month-1), []byte(`{"month": "2022-03", "co`))
	if _, err := Write(t.Context(), growing(t), april, Options{Out: out}); err == nil ||
		!strings.Contains(err.Error(), "2022-03.json are damaged") {
		t.Errorf("got %v", err)
	}
}
