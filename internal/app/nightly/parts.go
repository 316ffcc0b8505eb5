package nightly

import (
	"context"
	"fmt"

	"spend/internal/app/settings"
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
