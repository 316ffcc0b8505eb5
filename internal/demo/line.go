package demo

import (
	"strings"

	"github.com/shopspring/decimal"

	"spend/internal/bill"
)

const (
	factoryCategory = "Azure Data Factory v2"
	synapseCategory = "Azure Synapse Analytics"
	hour            = "1 Hour"
	gigabyteMonth   = "1 GB/Month"
)

// Tags as an Enterprise Agreement writes them, without braces. Not every team spells them alike.
const (
	dataTags        = `"team": "data-platform","env": "prod"`
	dataTagsRespelt = `"Team": "Data Platform","environment": "prod"`
	financeTags     = `"team": "finance","env": "prod"`
	webTags         = `"team": "web","env": "prod"`
	webDevTags      = `"team": "web","env": "dev"`
	untagged        = ""
)

type resource struct {
	subscription, group, kind, name, tags string
	// child is the rest of the ID of a pipeline, trigger or pool.
	child string
}

func production(group, kind, name, tags string) resource {
	return resource{subscription: "Shop Production", group: group, kind: kind, name: name, tags: tags}
}

func development(group, kind, name, tags string) resource {
	return resource{subscription: "Shop Development", group: group, kind: kind, name: name, tags: tags}
}

func (r resource) subscriptionID() string {
	if r.subscription == "" {
		return ""
	}
	return luckOf(r.subscription).guid()
}

func (r resource) id() string {
	if r.subscription == "" {
		return "/providers/" + r.kind + "/" + r.name
	}
	return "/subscriptions/" + r.subscriptionID() + "/resourceGroups/" + r.group + "/providers/" + r.kind + "/" +
		r.name + r.child
}

func (r resource) provider() string {
	provider, _, _ := strings.Cut(r.kind, "/")
	return provider
}

type meter struct {
	category, subcategory, name, unit string
	price                             decimal.Decimal
}

// line is a row of an export.
type line struct {
	day bill.Day
	resource
	meter          meter
	quantity, cost decimal.Decimal
	chargeType     string
	// reserved is set on a reservation's purchase, the usage that it covers and what goes unused.
	reserved bool
}

func usage(day bill.Day, r resource, m meter, quantity decimal.Decimal) line {
	return line{day: day, resource: r, meter: m, quantity: quantity, cost: quantity.Mul(m.price), chargeType: "Usage"}
}
