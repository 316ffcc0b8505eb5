//go:build unix

package main

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	seriesCount     = 36_500
	spikingResource = "adf-spiking"
)

// meter is a made-up price in millionths of a dollar, and a day's usual quantity. A steady meter is billed by the
// clock.
type meter struct {
	subcategory, name, unit string
	price                   int64
	usual                   float64
	steady                  bool
}

// kind is a type of resource, with its share of the estate and the meters that each such resource has.
type kind struct {
	service, provider, prefix, info string
	weight                          int
	meters                          []meter
}

var kinds = []kind{
	{"Virtual Machines", "Microsoft.Compute/virtualMachines", "vm",
		`{"UsageType":"ComputeHR","ServiceType":"Standard_D4s_v5","VCPUs":4}`, 12, []meter{
			{"Dsv5 Series", "D4s v5", "1 Hour", 192_000, 24, true},
		}},
	{"Storage", "Microsoft.Compute/disks", "disk", "", 16, []meter{
		{"Premium SSD Managed Disks", "P10 LRS Disk", "1/Month", 19_710_000, 0.033336, true},
		{"Standard SSD Managed Disks", "E4 LRS Disk Operations", "10K", 2_000, 30, false},
	}},
	{"Storage", "Microsoft.Storage/storageAccounts", "st", "", 14, []meter{
		{"Tiered Block Blob", "Hot LRS Data Stored", "1 GB/Month", 18_400, 40, false},
		{"Tiered Block Blob", "Hot LRS Write Operations", "10K", 55_000, 2, false},
		{"Tiered Block Blob", "Hot Read Operations", "10K", 4_400, 9, false},
		{"Tables", "Batch Write Operations", "10K", 360, 0.05, false},
	}},
	{"Bandwidth", "Microsoft.Network/publicIPAddresses", "pip", "", 8, []meter{
		{"Rtn Preference: MGN", "Standard Data Transfer Out", "1 GB", 87_000, 3, false},
		{"Inter-Region", "Intra Continent Data Transfer Out", "1 GB", 20_000, 1, false},
	}},
	{"SQL Database", "Microsoft.Sql/servers", "sql", "", 5, []meter{
		{"General Purpose - Compute Gen5", "vCore", "1 Hour", 152_218, 48, true},
		{"General Purpose - Storage", "Data Stored", "1 GB/Month", 115_000, 8, true},
	}},
	{"Key Vault", "Microsoft.KeyVault/vaults", "kv", "", 6, []meter{{"", "Operations", "10K", 30_000, 0.1, false}}},
	{"Azure Data Factory v2", "Microsoft.DataFactory/factories", "adf", "", 3, []meter{
		{"", "Cloud Data Movement", "1 Hour", 250_000, 30, false},
		{"", "Cloud Orchestration Activity Run", "1K", 1_000_000, 1.5, false},
		{"", "Cloud Pipeline Activity", "1 Hour", 5_000, 12, false},
		{"Data Flow - General Purpose", "vCore", "1 Hour", 274_000, 20, false},
	}},
	{"Azure Synapse Analytics", "Microsoft.Synapse/workspaces", "syn", "", 1, []meter{
		{"Spark Pool - Memory Optimized", "vCore", "1 Hour", 143_000, 90, false},
		{"Serverless SQL Pool", "Standard Data Processed", "1 TB", 5_000_000, 0.4, false},
	}},
}

var (
	regions = []string{
		"EastUS", "EastUS2", "WestUS2", "WestEurope", "NorthEurope", "UKSouth", "SoutheastAsia", "AustraliaEast",
	}
	teams = []string{
		"retail", "finance", "logistics", "search", "identity", "billing", "mobile", "support", "research", "platform",
	}
	stages = []string{"prod", "prod", "test", "dev"}
)

// series is a resource and meter, with the text that its lines share.
type series struct {
	meter
	// The pieces stand around a line's date, quantity, cost and billing period.
	pieces [5]string
}

// estate returns the same series every time. The first belongs to spikingResource.
func estate() []series {
	random := rand.New(rand.NewPCG(1, 2))
	var pool []kind
	for _, k := range kinds {
		for range k.weight {
			pool = append(pool, k)
		}
	}
	var all []series
	for n := 0; len(all) < seriesCount; n++ {
		k, subscription := pool[random.IntN(len(pool))], random.IntN(40)
		name := fmt.Sprintf("%s-%s-%05d", k.prefix, teams[subscription%len(teams)], n)
		if n == 0 {
			k, name = kinds[len(kinds)-2], spikingResource
		}
		group, region, size := random.IntN(25), regions[random.IntN(len(regions))], int64(1+random.IntN(4))
		for _, m := range k.meters {
			m.usual *= float64(size)
			team, stage := teams[subscription%len(teams)], stages[subscription/len(teams)]
			tags := fmt.Sprintf(`"env": "%s","team": "%s","cost-center": "CC-%d","app": "%[2]s-%02[4]d"`, stage, team,
				4100+subscription, group)
			all = append(all, describe(k, m, name, region, subscription,
				fmt.Sprintf("rg-%s-%s-%02d", team, stage, group), tags))
		}
	}
	return all[:seriesCount]
}

const (
	eaCost   = "CostInBillingCurrency"
	eaHeader = "InvoiceSectionName,AccountName,AccountOwnerId,SubscriptionId,SubscriptionName,ResourceGroup,ResourceLocation,Date," +
		"ProductName,MeterCategory,MeterSubCategory,MeterId,MeterName,MeterRegion,UnitOfMeasure,Quantity,EffectivePrice," +
		eaCost + "," +
		"CostCenter,ConsumedService,ResourceId,Tags,OfferId,AdditionalInfo,ServiceInfo1,ServiceInfo2,ResourceName,ReservationId," +
		"ReservationName,UnitPrice,ProductOrderId,ProductOrderName,Term,PublisherType,PublisherName,ChargeType,Frequency,PricingModel," +
		"AvailabilityZone,BillingAccountId,BillingAccountName,BillingCurrencyCode,BillingPeriodStartDate,BillingPeriodEndDate," +
		"BillingProfileId,BillingProfileName,InvoiceSectionId,IsAzureCreditEligible,PartNumber,PayGPrice,PlanName,ServiceFamily," +
		"CostAllocationRuleName,benefitId,benefitName,AccountId,ResourceLocationNormalized"
)

func describe(k kind, m meter, name, region string, subscription int, group, tags string) series {
	const gap = "\x00"
	team, stage := teams[subscription%len(teams)], stages[subscription/len(teams)]
	id := guid("subscription", subscription)
	center, meterID := fmt.Sprint("CC-", 4100+subscription), guid(k.service, m.subcategory, m.name, region)
	namespace, _, _ := strings.Cut(k.provider, "/")
	price := string(appendScaled(nil, m.price, 6))
	line := strings.Join([]string{
		team, team + " account", team + "@example.com", id, team + "-" + stage, group, region, gap,
		strings.TrimPrefix(m.subcategory+" - "+m.name+" - "+region, " - "), k.service, m.subcategory, meterID, m.name,
		region, m.unit, gap, price, gap,
		center, namespace, fmt.Sprintf("/subscriptions/%s/resourceGroups/%s/providers/%s/%s", id, group,
			k.provider, name),
		csvQuoted(tags), "MS-AZR-0017P", csvQuoted(k.info), "", "", name, "",
		"", price, "", "", "", "Azure", "Microsoft", "Usage", "UsageBased", "OnDemand",
		"", account, "Made-up Ltd", "USD", gap,
		account, `"Made-up, Ltd"`, fmt.Sprint(700 + subscription%len(teams)), "True", "AAA-" + meterID[:5], price,
		"", "Compute",
		"", "", "", fmt.Sprint(3000 + subscription), strings.ToLower(region),
	}, ",")
	return series{m, [5]string(strings.Split(line+"\r\n", gap))}
}

func csvQuoted(text string) string {
	if text == "" {
		return ""
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}

func guid(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}
