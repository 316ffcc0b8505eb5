package queries

import (
	"slices"
	"testing"
)

func TestAListIsSplitOnlyAtItsOwnCommas(t *testing.T) {
	want := []string{"''", "coalesce(tags['a,b'], '')", "'it''s, (quoted'", "meter"}
	if got := members("'', coalesce(tags['a,b'], ''), 'it''s, (quoted', meter"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
