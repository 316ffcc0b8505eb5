package advice

import (
	"fmt"
	"slices"
	"strings"

	"spend/internal/tariff"
	"spend/internal/words"
)

// rule is one way to save. Its texts are whole sentences, but for the title.
//
// A rule prices what a team can decide, such as a schedule or a size. What only a trial could tell gets no figure.
type rule struct {
	name, title      string
	assumption, risk string
	// unpriced stands in for the assumption where a rule that can give a saving gives none.
	unpriced string
	// atMost is set when the saving is an upper bound, and housekeeping when none is meant.
	atMost, housekeeping bool
	// families and runtime say which of a resource's meters the rule concerns.
	families []tariff.Family
	runtime  tariff.Runtime
	find     func(*facts) []Case
}

func rules() []rule {
	return []rule{
		tableSwap(), schedule(), tinyCopies(), excessDIUs(), fullReload(), failingRuns(), timeouts(), polling(),
		smallCopiesOnBill(), selfHosted(), migration(),
		oversizedFlow(), flowStartup(), singlePartition(), idleFlows(),
		idleVNet(), vnetCopyTTL(), idleDIUs(),
		longNotebooks(), tableUpkeep(), idleSpark(),
		pauseDedicatedSQL(), stopSSIS(), ssisLicence(), risingScans(), lakeGrowth(),
		explorerRetention(), explorerDevTest(), explorerReservation(),
		inactivePipelines(), billingByPipeline(),
	}
}

// Rules lists the rules' names.
func Rules() (names []string) {
	for _, r := range rules() {
		names = append(names, r.name)
	}
	for _, r := range wasteRules() {
		names = append(names, r.name)
	}
	return names
}

// ParseRule reads a rule's name in any letter case.
func ParseRule(text string) (string, error) {
	names := Rules()
	if name := strings.ToLower(strings.TrimSpace(text)); slices.Contains(names, name) {
		return name, nil
	}
	if near := words.Nearest(text, names); near != "" {
		return "", fmt.Errorf("%q is not a rule: did you mean %s?", text, near)
	}
	return "", fmt.Errorf("%q is not a rule: use one of %s", text, strings.Join(names, ", "))
}

// Families that no pipeline run causes.
const (
	ssis          tariff.Family = "ssis"
	dedicatedSQL  tariff.Family = "dedicated-sql"
	serverlessSQL tariff.Family = "serverless-sql"
	operations    tariff.Family = "factory-operations"
	explorer      tariff.Family = "data-explorer"
	// The catalogue has no family for these two: any service's stored data, and the rest of a cluster's meters.
	dataStored tariff.Family = "data-stored"
	machines   tariff.Family = "cluster-machines"
)

func only(families ...tariff.Family) []tariff.Family { return families }

func movement() []tariff.Family { return only(tariff.CloudMovement, tariff.SelfHostedMovement) }

func movementAndRuns() []tariff.Family { return append(movement(), tariff.Orchestration) }
