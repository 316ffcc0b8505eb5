package advice

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"spend/internal/bill"
)

var (
	disks = kind{Name: "disk", Types: `/microsoft.compute/disks/`, Service: `^storage$`, Meters: `^storage > `,
		Least: 1, Owner: diskName}
	snapshots = kind{Name: "snapshot", Types: `/microsoft.compute/snapshots/`, Service: `^storage$`,
		Meters: `^storage > `, Least: 1}
	addresses = kind{Name: "address", Types: `/microsoft.network/publicipaddresses/`,
		Service: `^virtual network$`, Meters: `^virtual network > .*\bip`, Least: 1, Owner: addressName}
	gateways = kind{Name: "gateway", Types: `/microsoft.network/`,
		Service: `firewall|nat gateway`, Meters: `firewall|nat gateway`, Least: 5}
)

// The names that Azure and people give to what belongs to a machine. The group that matches is the machine's name.
var (
	diskName    = regexp.MustCompile(`^(.+?)[_-](?:os[_-]?disk|data[_-]?disk|disk[_-]?\d|lun_\d)`)
	addressName = regexp.MustCompile(`^(?:(.+?)[_-]?(?:public[_-]?ip)|(.+?)[_-]p?ip|pip-(.+?))(?:[_-]?\d+)??$`)
)

func leftDisks() wasteRule {
	return wasteRule{
		rule: rule{
			name: "left-disks", title: "Delete the disks of machines that have stopped",
			assumption: "The machine is not coming back. The bill links a disk to it only by name, and a snapshot that is kept still costs a little.",
			risk:       "A deleted disk cannot be brought back: check that nothing has it attached, and take a snapshot first.",
		},
		judges: disks, beside: []kind{machineHours}, needs: 3 * week, absence: true, thing: "disk",
		judge: leftBehind(diskName),
	}
}

func leftAddresses() wasteRule {
	return wasteRule{
		rule: rule{
			name: "left-addresses", title: "Release the public addresses of machines that have stopped",
			assumption: "The machine is not coming back. The bill links an address to it only by name.",
			risk:       "The address is lost for good, and others' allow lists or DNS records may still name it.",
		},
		judges: addresses, beside: []kind{machineHours}, needs: 3 * week, absence: true, thing: "public IP", least: 3,
		judge: leftBehind(addressName),
	}
}

// leftBehind finds assets that are named after a machine which has stopped.
func leftBehind(name *regexp.Regexp) func(*facts, []*asset) []Case {
	return func(f *facts, assets []*asset) []Case {
		// Namesakes in a subscription count as one machine, so that any that runs keeps the rule silent.
		namesakes := map[[2]string]meters{}
		for _, a := range f.assets[machineHours.Name] {
			key := [2]string{a.subscription, a.name}
			namesakes[key] = append(namesakes[key], a.meters...)
		}
		return each(func(f *facts, a *asset) (float64, string) {
			match := name.FindStringSubmatch(a.name)
			if match == nil || strings.Contains(a.name, "asrreplica") {
				return 0, ""
			}
			machine := strings.Join(match[1:], "")
			last, stopped := f.lastRan(namesakes[[2]string{a.subscription, machine}], a.meters)
			if !stopped {
				return 0, ""
			}
			return f.pace(a.meters), fmt.Sprintf("%s last ran on %s, and %s is still billed.", machine,
				last.Time().Format("2 January 2006"), a.name)
		})(f, assets)
	}
}

// lastRan gives a machine's last day, if what it left has been billed for two weeks since. A machine that has rested
// before, or ran only briefly, may be one that runs monthly: it must be idle for longer than a month and any rest.
func (f *facts) lastRan(machine, left meters) (last bill.Day, stopped bool) {
	ran := slices.DeleteFunc(slices.Clone(f.known), func(day bill.Day) bool { return machine.quantity(day) <= 0 })
	if len(ran) == 0 {
		return 0, false
	}
	last, wait := ran[len(ran)-1], 2*week
	if len(ran) < week {
		wait = 5 * week
	}
	for i := 1; i < len(ran); i++ {
		if rest := int(ran[i] - ran[i-1]); rest > week {
			wait = max(wait, 5*week, rest+week)
		}
	}
	return last, left.daysAbove(0, f.known[slices.Index(f.known, last)+1:]) >= wait
}

func oldSnapshots() wasteRule {
	const old = 12 * week
	return wasteRule{
		rule: rule{
			name: "old-snapshots", title: "Delete old snapshots", atMost: true,
			assumption: "Nobody needs them. Deleting an incremental snapshot frees less while later ones of its disk remain.",
			risk:       "A snapshot may be the only copy of a disk, or be kept for an audit.",
		},
		judges: snapshots, needs: old, thing: "snapshot",
		judge: each(func(f *facts, a *asset) (float64, string) {
			days := a.meters.daysAbove(0, f.known)
			if days < old {
				return 0, ""
			}
			return f.pace(a.meters), fmt.Sprintf("%s has been billed for at least %d days.", a.name, days)
		}),
	}
}

var standby = regexp.MustCompile(`(?:^|[^a-z])(dr|standby|failover|recovery|secondary)(?:$|[^a-z])`)

func idleGateways() wasteRule {
	return wasteRule{
		rule: rule{
			name: "idle-gateways", title: "Remove firewalls and NAT gateways that carry no traffic",
			assumption: "Nothing depends on them. The bill shows the data that they processed, and not what is routed through them.",
			risk:       "One may be a standby, or give a fixed address to something that seldom calls out.",
		},
		judges: gateways, needs: 4 * week, absence: true, thing: "gateway",
		judge: each(func(f *facts, a *asset) (float64, string) {
			days, traffic := f.latest(30), a.meters.named("processed")
			hours := a.meters.where(func(m *meter) bool { return !slices.Contains(traffic, m) })
			if hours.daysAbove(fullDay, days) < len(days) || traffic.quantity(days...) >= 1 ||
				standby.MatchString(a.name+" "+a.group+" "+a.stage) {
				return 0, ""
			}
			return f.pace(a.meters), fmt.Sprintf(
				"%s was billed round the clock for the last %d days, and processed less than 1 GB in all.",
				a.name, len(days))
		}),
	}
}
