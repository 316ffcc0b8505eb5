package export

import (
	"cmp"
	"strings"

	"spend/ingest/internal/cell"
)

// The store spells charge types and pricing models as EA exports do, whatever the layout. Keys are folded.
var (
	chargeTypes = map[string]string{
		"": "Usage", "usage": "Usage", "new": "Usage", "purchase": "Purchase", "refund": "Refund",
		"adjustment":         "Adjustment",
		"roundingadjustment": "RoundingAdjustment", "unusedreservation": "UnusedReservation",
		"unusedsavingsplan": "UnusedSavingsPlan",
		"tax":               "Tax", "credit": "Credit", "cancel": "Refund",
	}
	pricingModels = map[string]string{
		"ondemand": "OnDemand", "standard": "OnDemand", "spot": "Spot", "dynamic": "Spot",
		"reservation": "Reservation", "savingsplan": "SavingsPlan",
	}
)

func classifyCharge(v *[fieldCount]string, inFocus bool) (charge, model string, r role) {
	charge = cmp.Or(chargeTypes[cell.Fold(v[chargeType])], v[chargeType])
	said := cell.Fold(v[pricingModel])
	model = cmp.Or(pricingModels[said], v[pricingModel], "OnDemand")
	// FOCUS can call a line Standard and still name the commitment that covers it.
	committed := said == "committed" || said == "commitmentbased" ||
		v[commitment] != "" && (inFocus || said == "" || charge == "Purchase")
	if committed && model != "SavingsPlan" {
		model = "Reservation"
		if v[commitmentType] == "savingsplan" || strings.Contains(v[commitment], "microsoft.billingbenefits") {
			model = "SavingsPlan"
		}
	}
	committed = model == "Reservation" || model == "SavingsPlan"
	switch {
	case strings.EqualFold(v[service], "RoundingAdjustment"): // FOCUS calls it an adjustment like any other
		charge = "RoundingAdjustment"
	case v[chargeDetail] == "refund", charge == "Purchase" && v[chargeDetail] == "correction":
		charge = "Refund"
	case committed && (v[commitmentStatus] == "unused" || v[chargeDetail] == "unusedcommitment"):
		charge = "Unused" + model
	}
	switch {
	case strings.HasPrefix(charge, "Unused"):
		r = unusedCommitment
	case committed && charge == "Usage":
		r = coveredUsage
	case committed && charge == "Purchase":
		r = commitmentPurchase
	}
	return charge, model, r
}
