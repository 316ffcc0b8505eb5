package azure

import (
	"strings"
	"testing"
)

func TestScopesAreToldFromPaths(t *testing.T) {
	const id = "AAAAAAAA-0000-4000-8000-000000000001"
	const group = "/subscriptions/" + id + "/resourceGroups/rg.data(1)"
	for text, want := range map[string]string{
		id: "subscription " + id, "/subscriptions/" + id + "/": "subscription " + id,
		"/providers/Microsoft.Billing/billingAccounts/a:b_2019-05-31/billingProfiles/P-1": "billing scope P-1",
		group + "/providers/Microsoft.DataFactory/factories/adf":                          "factory adf",
		group + "/providers/Microsoft.Synapse/workspaces/syn":                             "workspace syn",
		group + "/providers/Microsoft.DataFactory/factories/..":                           "",
		group: "", "/subscriptions/exports": "", "exports": "",
	} {
		if scope, err := ParseScope(text); (err != nil) != (want == "") || err == nil && scope.Name() != want {
			t.Errorf("%s: got %q and %v, want %q", text, scope, err, want)
		}
	}
}

func TestASovereignEndpointChoosesItsOwnAuthorityAndAudience(t *testing.T) {
	for domain, authority := range map[string]string{
		"usgovcloudapi.net": "login.microsoftonline.us", "chinacloudapi.cn": "login.chinacloudapi.cn",
	} {
		r := realmOf("https://management." + domain + ":443")
		if r.management != "https://management.core."+domain+"/" ||
			!strings.Contains(r.authority.ActiveDirectoryAuthorityHost, authority) {
			t.Errorf("%s: %+v", domain, r)
		}
	}
}
