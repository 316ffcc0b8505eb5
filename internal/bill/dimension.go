package bill

import (
	"fmt"
	"slices"
	"strings"

	"spend/internal/words"
)

// Dimension is something to group or filter cost by: a column of the views, or "tag:KEY".
type Dimension string

// The dimensions other than tags.
const (
	Service       Dimension = "service"
	Subcategory   Dimension = "subcategory"
	Meter         Dimension = "meter"
	Family        Dimension = "family"
	Runtime       Dimension = "runtime"
	Resource      Dimension = "resource"
	Pipeline      Dimension = "pipeline"
	ResourceGroup Dimension = "resource_group"
	Subscription  Dimension = "subscription"
	Region        Dimension = "region"
	ChargeType    Dimension = "charge_type"
	PricingModel  Dimension = "pricing_model"
	Customer      Dimension = "customer"
	CostCenter    Dimension = "cost_center"
	// Team is worked out for each question: see Teams.
	Team Dimension = "team"
)

// Client is a dimension only on a cluster, so Dimensions leaves it out.
const Client Dimension = "client"

const tagPrefix = "tag:"

// Dimensions lists the names of the dimensions other than tags.
func Dimensions() []string {
	var names []string
	for _, d := range []Dimension{Service, Subcategory, Meter, Family, Runtime, Resource, Pipeline,
		ResourceGroup, Subscription, Region, ChargeType, PricingModel, Customer, CostCenter, Team} {
		names = append(names, string(d))
	}
	return append(names, detailDimensions()...)
}

// Tag returns the dimension of a tag key.
func Tag(key string) Dimension { return Dimension(tagPrefix + TagKey(key)) }

// TagKey folds a tag key as the store does.
func TagKey(key string) string { return strings.ToLower(strings.TrimSpace(key)) }

// TagKey returns the key, if the dimension is a tag.
func (d Dimension) TagKey() (string, bool) { return strings.CutPrefix(string(d), tagPrefix) }

// ParseDimension reads a dimension in any letter case, and suggests the nearest when there is none.
func ParseDimension(text string) (Dimension, error) {
	name := strings.ToLower(strings.TrimSpace(text))
	if key, ok := Dimension(name).TagKey(); ok && TagKey(key) != "" {
		return Tag(key), nil
	}
	name = strings.NewReplacer("-", "_", " ", "_").Replace(name)
	if slices.Contains(Dimensions(), name) || Dimension(name) == Client {
		return Dimension(name), nil
	}
	all := strings.Join(Dimensions(), ", ") + ", tag:KEY"
	if near := words.Nearest(name, Dimensions()); near != "" {
		return "", fmt.Errorf("%q is not a dimension: did you mean %s? The dimensions are %s", text, near, all)
	}
	return "", fmt.Errorf("%q is not a dimension: use one of %s", text, all)
}

// ResourceName returns the name at the end of a resource ID.
func ResourceName(id string) string {
	id = strings.TrimRight(id, "/")
	return id[strings.LastIndexByte(id, '/')+1:]
}

// IsCommitmentOrder reports whether a resource ID is that of a reservation or savings plan, which has a GUID for a
// name.
func IsCommitmentOrder(id string) bool { return CommitmentOrder(id) != "" }

// CommitmentOrder returns the order in the lower-case ID of a reservation or savings plan, which its purchases and its
// usage share. It is "" for any other ID.
func CommitmentOrder(id string) string {
	for _, kind := range []string{"/reservationorders/", "/savingsplanorders/"} {
		if _, rest, found := strings.Cut(id, kind); found {
			order, _, _ := strings.Cut(rest, "/")
			return kind[1:] + order
		}
	}
	return ""
}
