package advice

import (
	"fmt"
	"regexp"
	"strings"

	"spend/internal/bill"
)

var (
	logIngestion = kind{Name: "logs", Types: `/microsoft.operationalinsights/workspaces/`,
		Service: `^log analytics$|^azure monitor$`, Least: 1000,
		Meters: `^log analytics > .*> (analytics logs )?(pay as you go )?data ingestion$|commitment tier`}
	blobs = kind{Name: "blobs", Types: `/microsoft.storage/storageaccounts/`, Service: `^storage$`,
		Meters: `^storage > .*> (hot|cool) `, Telling: `data (stored|retrieval)$`, Least: 10}
)

// logTiers gives each tier's GB a day, and its list price as a share of as many GB paid as they come.
var logTiers = []struct{ size, price float64 }{{100, 196 / 230.0}, {200, 368 / 460.0}, {500, 865 / 1150.0}}

func logTier() wasteRule {
	return wasteRule{
		rule: rule{
			name: "log-tier", title: "Put busy log workspaces on a commitment tier",
			assumption: "The volume holds, and a tier takes off what it does in the price list: 15% at 100 GB a day, 20% at 200 and 25% at 500.",
			risk:       "A tier binds for 31 days, and is paid in full on quiet days. Drop logs that nobody reads first.",
		},
		judges: logIngestion, needs: 4 * week, thing: "workspace",
		judge: each(func(f *facts, a *asset) (saving float64, evidence string) {
			days, paid := f.latest(31), a.meters.named("ingestion")
			if f.current(a.meters.named("commitment tier")) {
				return 0, ""
			}
			price := ratio(paid.cost(days...), paid.quantity(days...))
			for _, tier := range logTiers {
				gain := func(days []bill.Day) (sum float64) {
					for _, day := range days {
						sum += paid.cost(day) - max(tier.size, paid.quantity(day))*price*tier.price
					}
					return f.aMonthOf(sum, days)
				}
				// It must pay on most days and in the last week too, so that neither a spike nor the past decides.
				above := paid.daysAbove(tier.size*tier.price, days)
				if 2*above > len(days) && gain(f.latest(week)) > 0 && gain(days) > saving {
					saving, evidence = gain(days), fmt.Sprintf(
						"%s took in %s GB a day over the last %d days, and the %s GB tier is the cheapest for that.",
						a.name, number(paid.quantity(days...)/float64(len(days))), len(days), number(tier.size))
				}
			}
			return saving, evidence
		}),
	}
}

// The cool tier's list prices, as multiples of the hot tier's.
const (
	coolStored = 0.0115 / 0.0208
	coolWrite  = 0.10 / 0.055
	coolRead   = 0.01 / 0.0044
)

var notBlockBlobs = regexp.MustCompile(`files|premium|page`)

// inTier gives an account's block blob meters of one tier.
func (a *asset) inTier(tier string) meters {
	return a.meters.where(func(m *meter) bool {
		return strings.HasPrefix(m.name, tier+" ") && !notBlockBlobs.MatchString(m.subcategory)
	})
}

func blobsToCool() wasteRule {
	return wasteRule{
		rule: rule{
			name: "blobs-to-cool", title: "Move blobs that are seldom touched to the cool tier", atMost: true,
			assumption: "Prices change as in the price list, and little is read back: the hot tier does not bill the bytes read, and the cool tier does.",
			risk:       "Moving costs a write for each blob, and data deleted within 30 days is charged for all 30.",
		},
		judges: blobs, needs: 8 * week, thing: "storage account",
		judge: each(func(f *facts, a *asset) (float64, string) {
			days, hot := f.latest(60), a.inTier("hot")
			stored, operations := hot.named("data stored"), hot.named("operations")
			share := ratio(operations.cost(days...), stored.cost(days...))
			if stored.daysAbove(0, days) < len(days) || share >= 0.02 {
				return 0, ""
			}
			saving := f.pace(stored)*(1-coolStored) - f.pace(operations.named("write"))*(coolWrite-1) -
				f.pace(operations.named("read"))*(coolRead-1)
			return saving, fmt.Sprintf(
				"%s pays %s a month to store hot data, and its operations came to under 2%% of that over the last %d days.",
				a.name, f.amount(f.pace(stored)), len(days))
		}),
	}
}

func blobsToHot() wasteRule {
	return wasteRule{
		rule: rule{
			name: "blobs-to-hot", title: "Move cool blobs that are often used to the hot tier",
			assumption: "They go on being used as much, and prices change as in the price list. The hot tier charges nothing for retrieval or early deletion.",
			risk:       "Moving is charged once as a retrieval of all the data.",
		},
		judges: blobs, needs: 4 * week, thing: "storage account",
		judge: each(func(f *facts, a *asset) (float64, string) {
			cool := a.inTier("cool")
			stored := cool.named("data stored")
			gain := func(days []bill.Day) float64 {
				return f.aMonthOf(cool.named("retrieval").cost(days...)+cool.named("early delet").cost(days...)+
					cool.named("write", "operations").cost(days...)*(1-1/coolWrite)+
					cool.named("read", "operations").cost(days...)*(1-1/coolRead)-
					stored.cost(days...)*(1/coolStored-1), days)
			}
			// It must pay in each week, so that one restore does not decide.
			days := f.latest(4 * week)
			for start := 0; start < len(days); start += week {
				if gain(days[start:start+week]) <= 0 || !f.current(stored) {
					return 0, ""
				}
			}
			return gain(days), fmt.Sprintf("%s pays %s a month to store cool data, and %s to use it.", a.name,
				f.amount(f.aMonthOf(stored.cost(days...), days)),
				f.amount(f.aMonthOf(cool.cost(days...)-stored.cost(days...), days)))
		}),
	}
}
