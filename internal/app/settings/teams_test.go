package settings

import (
	"strings"
	"testing"
)

func TestABadRuleOrResaleIsRefusedWithItsLine(t *testing.T) {
	const team = contoso + "[[clients.contoso.teams]]\nname = 'Shop'\nwhere = ['resource_group=a']\n"
	const pool = "[[clients.contoso.shared]]\nname = 'Hub'\nwhere = ['resource_group=b']\n"
	const part = contoso + "[clients.f]\npart_of = 'contoso'\nwhere = ['customer=F']\n"
	for _, c := range [][2]string{
		{team + pool + "split = 'even'\n" + pool + "split = { Shp = 1 }", `:14: client contoso: the split names "Shp"`},
		{team + pool + "split = 'even'\n" + pool, ":11: client contoso: Hub is split in two ways"},
		{team + pool + "split = { Shop = 0 }", ":10: client contoso: the split names no team"},
		{team + pool + "split = { Shop = -1 }", ":10: client contoso: the weight of Shop"},
		{team + pool + "split = 'fair'", `:10: client contoso: "fair" is not a split`},
		{team + pool + "splitt = 'even'", "did you mean split?"},
		{team + "[[clients.contoso.teams]]\nname = 'B'", ":7: client contoso: B needs where"},
		{team + "[[clients.contoso.teams]]\nname = 'B'\nwhere = ['team=Shop']", ":9: client contoso: a rule cannot"},
		{contoso + "fiscal_year_start = 0", ":4: client contoso: fiscal_year_start"},
		{contoso + "where = ['customer=F']", ":4: client contoso: where chooses a part"},
		{part + "markup = 5\nprice = 'retail'", ":8: client f: it has both"},
		{part + "markup = -100", ":7: client f: markup is a percentage"},
		{part + "sources = ['x']", ":7: client f: its lines come from client contoso"},
		{part + "publish = 'lake'", ":7: client f: client f is a reseller's customer"},
		{part + "[clients.g]\npart_of = 'f'\nwhere = ['customer=G']", ":8: client g: client f is itself a part"},
		{strings.Replace(part, "'contoso'", "'contso'", 1), "did you mean contoso?"},
	} {
		if _, err := read(t, t.TempDir(), c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%q: got %v, want %q", c[0], err, c[1])
		}
	}
}
