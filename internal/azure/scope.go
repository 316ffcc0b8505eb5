package azure

import (
	"fmt"
	"path"
	"regexp"
	"strings"
)

// Scope is the ID of something to pull: a subscription, a billing scope, a factory or a Synapse workspace.
type Scope string

const (
	guid    = `[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`
	segment = `/[\pL\pN_(-][\pL\pN_():.-]*`
)

var (
	bareID       = regexp.MustCompile(`(?i)^` + guid + `$`)
	subscription = regexp.MustCompile(`(?i)^/subscriptions/` + guid + `$`)
	billing      = regexp.MustCompile(`(?i)^/providers/microsoft\.billing/` +
		`(billingaccounts|departments|enrollmentaccounts)` + segment +
		`(/(billingprofiles|invoicesections|customers|departments|enrollmentaccounts)` + segment + `)*$`)
	runner = regexp.MustCompile(`(?i)^/subscriptions/` + guid + `/resourcegroups` + segment +
		`/providers/microsoft\.(datafactory/factories|synapse/workspaces)` + segment + `$`)
)

// ParseScope also takes a subscription's bare ID.
func ParseScope(text string) (Scope, error) {
	id := strings.Trim(text, " /")
	if bareID.MatchString(id) {
		id = "subscriptions/" + id
	}
	if !IsScope("/" + id) {
		text, _, _ = strings.Cut(text, "?")
		return "", fmt.Errorf("%q cannot be pulled: write /subscriptions/ID, "+
			"/providers/Microsoft.Billing/billingAccounts/ID or a scope below that, "+
			"or the resource ID of a factory or Synapse workspace", text)
	}
	return Scope("/" + id), nil
}

// IsScope tells a scope from a path or a URL.
func IsScope(source string) bool {
	source = strings.TrimSuffix(source, "/")
	return subscription.MatchString(source) || billing.MatchString(source) || runner.MatchString(source)
}

// IsSubscription reports whether the scope is a whole subscription.
func (s Scope) IsSubscription() bool { return subscription.MatchString(string(s)) }

// HasRuns reports whether the scope gives run history, and so no cost.
func (s Scope) HasRuns() bool { return runner.MatchString(string(s)) }

func (s Scope) isWorkspace() bool { return strings.Contains(s.Key(), "/microsoft.synapse/") }

// Key is the same however the scope was spelled.
func (s Scope) Key() string { return strings.ToLower(string(s)) }

// Name is for messages.
func (s Scope) Name() string {
	kind := "billing scope"
	switch {
	case s.IsSubscription():
		kind = "subscription"
	case s.isWorkspace():
		kind = "workspace"
	case s.HasRuns():
		kind = "factory"
	}
	return kind + " " + path.Base(string(s))
}

// role is what to ask for when Azure refuses.
func (s Scope) role() string {
	switch {
	case s.IsSubscription():
		return `ask for the Cost Management Reader role on it; under an EA, "AO view charges" must also be on`
	case s.isWorkspace():
		return "ask for the Reader role on it and for Synapse Monitoring Operator in it, and check its firewall"
	case s.HasRuns():
		return "ask for the Data Factory Contributor role on it, or for a role that may query its pipeline and activity runs"
	}
	return "ask for a billing role on it, such as Enterprise Administrator (read only) or Billing profile reader"
}
