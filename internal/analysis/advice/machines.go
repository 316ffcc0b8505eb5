package advice

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"spend/internal/analysis/commitments"
	"spend/internal/words"
)

// Machines are read whatever they cost: reserved hours cost nothing, and a stopped machine explains its disk.
var (
	machineHours = kind{Name: "machine", Types: `/microsoft.compute/virtualmachine`,
		Service: `^virtual machines$`, Meters: `^virtual machines > `}
	machineLicences = kind{Name: "machine-licence", Types: `/microsoft.compute/virtualmachines/`,
		Service: `^virtual machines licen`, Meters: `^virtual machines licen`, Least: 1}
	sqlLicences = kind{Name: "sql-licence", Types: `/microsoft.sql/`, Service: `sql`, Meters: `sql licen`, Least: 5}
)

// fullDay is the hours above which a machine ran all day.
const fullDay = 22.99

var (
	testWord = regexp.MustCompile(
		`(?:^|[^a-z])(dev|devtest|development|test|testing|qa|uat|sandbox|non[-_ ]?prod(?:uction)?)(?:$|[^a-z])`)
	productionWord = regexp.MustCompile(`(?:^|[^a-z])(prod|prd|production|live)(?:$|[^a-z])`)
)

// testMark says what shows that an asset is not for production, or is empty. Its tag overrides any name.
func (a *asset) testMark() string {
	for _, place := range [][2]string{
		{"environment tag", a.stage}, {"resource group", a.group}, {"subscription", a.subscriptionName},
	} {
		switch text := place[1]; {
		case productionWord.MatchString(testWord.ReplaceAllString(text, " ")):
			return ""
		case testWord.MatchString(text):
			return fmt.Sprintf("its %s is %q", place[0], text)
		}
	}
	return ""
}

func testAlwaysOn() wasteRule {
	const asleep = 1 - 5*12/168.0
	return wasteRule{
		rule: rule{
			name: "test-always-on", title: "Switch test machines off at night and at weekends",
			assumption: "They are needed for 12 hours on weekdays, and a schedule deallocates them for the rest. Their disks still bill.",
			risk:       "Night jobs and people in other time zones find them off. A shutdown from inside the machine saves nothing.",
		},
		judges: machineHours, beside: []kind{machineLicences}, needs: 2 * week, thing: "machine",
		judge: each(func(f *facts, a *asset) (float64, string) {
			days := f.latest(4 * week)
			on := a.meters.daysAbove(fullDay, days)
			if 10*on < 9*len(days) || a.meters.daysAbove(fullDay, f.latest(week)) < week || a.testMark() == "" ||
				f.covered(a.meters) {
				return 0, ""
			}
			return asleep * (f.pace(a.meters) + f.pace(f.licencesOf(a))), fmt.Sprintf(
				"%s ran round the clock on %d of the last %d days, and %s.", a.name, on, len(days), a.testMark())
		}),
	}
}

func (f *facts) licencesOf(machine *asset) meters {
	return f.metersOf(Spend{Kind: machineLicences.Name, Resources: []string{machine.id}})
}

// regular reports whether meters were billed on most days of the last four weeks, as on every working day.
func (f *facts) regular(ms meters) bool {
	days := f.latest(4 * week)
	return 3*ms.daysAbove(0, days) >= 2*len(days)
}

func (m *meter) interruptible() bool { return m.spot || commitments.Interruptible(m.name) }

var sizeNumber = regexp.MustCompile(`^[a-z]+(\d+)`)

// licenceShare gives the part of a machine meter's cost that is a Windows licence, at its list price.
func (f *facts) licenceShare(m *meter) float64 {
	const aCore, aBurstableCore, most = 0.046, 0.004, 0.5 // dollars an hour
	if !strings.Contains(m.subcategory+" "+m.name, "windows") || m.ownLicence {
		return 0
	}
	cores, price := m.vCPUs, aCore
	if size := sizeNumber.FindStringSubmatch(m.name); cores == 0 && size != nil {
		cores, _ = strconv.Atoi(size[1])
	}
	if strings.HasPrefix(m.name, "b") {
		price = aBurstableCore
	}
	days := f.latest(2 * week)
	return min(most, ratio(price*m.dollar*float64(cores)*meters{m}.quantity(days...), meters{m}.cost(days...)))
}

// successors lists the sizes whose successor has a lower list price. From v3 on, a newer generation is no cheaper.
var successors = []struct {
	size   *regexp.Regexp
	series string
	less   float64
}{
	{regexp.MustCompile(`^ds?[2-5] v2(/ds[2-5] v2)?$`), "Ddsv5", 1 - 0.0565/0.073},
	{regexp.MustCompile(`^f(2|4|8|16)s?(/f\d+s)?$`), "Fsv2", 1 - 0.042/0.050},
}

func oldGeneration() wasteRule {
	return wasteRule{
		rule: rule{
			name: "old-generation", title: "Move machines of an old generation to a cheaper successor",
			assumption: "They keep as many vCPUs, and the price falls as the list price does: by 23% from Dv2 to Ddsv5, and 16% from F to Fsv2.",
			risk:       "Each machine restarts, and its image and region must support the new size.",
		},
		judges: machineHours, needs: 2 * week, thing: "machine",
		judge: each(func(f *facts, a *asset) (float64, string) {
			m := a.meters.busiest(f.latest(3))
			for _, next := range successors {
				if next.size.MatchString(m.name) && !m.interruptible() && f.regular(a.meters) && !f.covered(a.meters) {
					return next.less * (1 - f.licenceShare(m)) * f.pace(a.meters.named(m.name)), fmt.Sprintf(
						"%s runs on demand as %s, and the %s series costs less for each vCPU.", a.name, m.label,
						next.series)
				}
			}
			return 0, ""
		}),
	}
}

const ownLicences = "This holds only if spare licences with Software Assurance are owned, which a bill cannot show."

func windowsLicence() wasteRule {
	return wasteRule{
		rule: rule{
			name: "windows-licence", title: "Check whether Hybrid Benefit can cover Windows machines", atMost: true,
			assumption: ownLicences + " A licence inside a machine's price is taken at its list price.",
			risk:       "Each machine takes at least 8 core licences, and using the benefit without them breaks the licence terms.",
		},
		judges: machineHours, beside: []kind{machineLicences}, needs: 2 * week, thing: "machine",
		judge: each(func(f *facts, a *asset) (float64, string) {
			m := a.meters.busiest(f.latest(3))
			if m.ownLicence || !f.regular(a.meters) {
				return 0, ""
			}
			saving := f.licenceShare(m) * f.pace(a.meters)
			if apart := f.licencesOf(a).where(func(l *meter) bool {
				return strings.Contains(l.subcategory+" "+l.name, "windows")
			}); f.current(apart) {
				saving = f.pace(apart)
			}
			return saving, fmt.Sprintf("%s pays about %s a month for its Windows licence.", a.name, f.amount(saving))
		}),
	}
}

func sqlLicence() wasteRule {
	return wasteRule{
		rule: rule{
			name: "sql-licence", title: "Check whether Hybrid Benefit can cover SQL licences", atMost: true,
			assumption: ownLicences,
			risk:       "Using the benefit without enough SQL Server core licences breaks the licence terms.",
		},
		judges: sqlLicences, needs: 2 * week, thing: "SQL resource",
		judge: each(func(f *facts, a *asset) (float64, string) {
			if !f.regular(a.meters) || a.meters.cost(f.latest(3)...) <= 0 {
				return 0, ""
			}
			saving, days := f.pace(a.meters), f.latest(4*week)
			return saving, fmt.Sprintf("%s paid for a SQL licence on %d of the last %s, about %s a month.", a.name,
				a.meters.daysAbove(0, days), words.Count(len(days), "day"), f.amount(saving))
		}),
	}
}
