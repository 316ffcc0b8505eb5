package nightly

import (
	"context"
	"fmt"
	"slices"

	"spend/analyze"
	"spend/internal/app/settings"
	"spend/internal/bill"
	"spend/internal/store"
)

// load is how the loading of one client's sources went.
type load struct{ reached, failed bool }

// wholesFirst orders the clients' indexes so that a reseller's bill is loaded before its customers are looked at.
func wholesFirst(clients []settings.Client) []int {
	var wholes, parts []int
	for i, c := range clients {
		if c.Whole == nil {
			wholes = append(wholes, i)
		} else {
			parts = append(parts, i)
		}
	}
	return append(wholes, parts...)
}

// loadWhole loads the bill that the client is a part of, unless this night has. What went wrong there may name other
// customers, so it is not passed on.
func (v *visit) loadWhole(ctx context.Context) {
	whole := *v.client.Whole
	if _, done := v.loads[whole.ID]; !done {
		(&visit{Night: v.Night, client: whole, loads: v.loads}).load(ctx)
	}
	got := v.loads[whole.ID]
	if v.reached = got.reached; got.failed {
		v.fail(fmt.Errorf("not all exports of client %s could be loaded: run spend ingest --client %[1]s to see why",
			whole.ID))
	}
}

// noteUnpriced names what the latest two months' reports could not charge for.
func (v *visit) noteUnpriced(s *store.Store) {
	ledger, err := analyze.OpenLedger(s.Coverage(), v.client.Ask(analyze.Question{Today: v.Today}))
	if err != nil {
		return // the review says why
	}
	lines := slices.DeleteFunc(s.Unpriced(), func(u bill.Unpriced) bool {
		return u.Basis != ledger.Months()[0].Basis || u.Month < ledger.Latest()-1
	})
	if len(lines) > 0 {
		v.note("the export gives no retail price for " + bill.NameUnpriced(lines) + ", so the reports are too low")
	}
}
