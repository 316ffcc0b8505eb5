package estimate

import (
	"cmp"
	"math"
	"time"

	"spend/internal/factory"
	"spend/internal/tariff"
)

const secondsPerHour = 3600

// step is what one run of an activity takes.
type step struct {
	pipeline *factory.Pipeline
	name     string
	// size is the DIUs or cores that it was set to, if any.
	size    int
	seconds float64
	// orchestration is the meter that bills the run itself; zero for the step that only counts a pipeline's runs.
	orchestration tariff.Meter
	draws         []draw
}

// draw is time on some compute. With a TTL, the compute bills for as long as it is up, not by the run.
type draw struct {
	compute
	seconds, startup float64
}

// compute is a node, a cluster or a copy's DIUs. Draws on equal computes with a TTL share their machines.
type compute struct {
	runtime string
	meter   tariff.Meter
	// size is what an hour counts for: DIUs, vCores or nodes. atOnce is how many activities one machine serves.
	size, atOnce float64
	ttl          float64
}

// sizing works out a step from what the design says, else from run history, else from the least that Azure bills.
type sizing struct {
	*factory.Activity
	*notes
	about string
	past  typical
	// exact is the billed time, and rounded the same in whole minutes. Neither includes Startup.
	exact, rounded float64
}

func (p *pricing) step(f frame, written *factory.Activity) *step {
	in, a := f.Pipeline, written.Sized(f.values)
	for _, known := range p.steps[written] {
		if known.size == a.MaxDIUs+a.Cores {
			return known
		}
	}
	s := &step{
		pipeline: in, name: a.Name, size: a.MaxDIUs + a.Cores, seconds: a.Duration.Seconds(),
		orchestration: tariff.Meter{Family: tariff.Orchestration, Runtime: tariff.Azure},
	}
	p.steps[written] = append(p.steps[written], s)
	z := sizing{Activity: a, notes: &p.notes, about: in.Name + "/" + a.Name}
	class, confirmed := tariff.ClassOf(a.Type)
	if class == tariff.Control {
		z.assume(a.Type, "Control activities bill one run on the Azure runtime, and no time")
		return s
	}
	if a.MaxDIUs != written.MaxDIUs || a.Cores != written.Cores {
		z.assume(z.about, "Parameters settle these sizes")
	}
	if !confirmed {
		z.assume(a.Type, "No source confirms that these types bill as %s activities", class)
	}
	z.past, _ = p.logbook.find(in, a)
	s.seconds, s.orchestration.Runtime = z.time(), a.Runtime.Kind
	if class == tariff.Copy {
		s.seconds *= z.slow(p.logbook.proposed)
	}
	switch class {
	case tariff.Copy:
		s.draws = z.copy()
	case tariff.DataFlow:
		s.draws = z.flow()
	default:
		s.draws = z.dispatch(class)
	}
	return s
}

// time settles the billed time, and returns how long the activity lasts.
func (z *sizing) time() float64 {
	if z.Duration == 0 && z.past.runs > 0 {
		z.assume(z.about, "Times, and any DIUs, are the means of %s", z.past.source())
		z.exact, z.rounded = z.past.exact, z.past.rounded
		return z.past.seconds
	}
	if z.Duration == 0 {
		z.assume(z.about,
			"With no duration or run history, these take 1 minute, so their cost is a floor (say more with --assume NAME.duration=5m)")
	}
	z.exact = cmp.Or(z.Duration, time.Minute).Seconds()
	z.rounded = wholeMinutes(z.exact)
	return z.exact
}

// slow stretches a copy that is capped below the DIUs with which its time was measured, or taken, and returns by how
// much.
func (z *sizing) slow(proposed bool) float64 {
	had, has := z.past.size, float64(max(tariff.MinDIUs, z.MaxDIUs))
	switch {
	case z.Duration > 0 || z.UsedDIUs > 0 || z.Runtime.Kind == tariff.SelfHosted || had > 0 && z.MaxDIUs == 0:
		return 1
	case had == 0 && proposed && z.Twin != nil:
		had = float64(z.twin().MaxDIUs)
	}
	if had <= has {
		return 1
	}
	z.assume(z.about,
		"On fewer DIUs than before, a copy takes longer in proportion (--assume NAME.duration=5m says otherwise)")
	z.exact, z.rounded = z.exact*had/has, z.rounded*had/has
	return had / has
}

// twin returns the activity as the other design has it, under that one's defaults.
func (z *sizing) twin() *factory.Activity { return z.Twin.Sized(z.Twin.Pipeline.Defaults) }

func wholeMinutes(seconds float64) float64 {
	return 60 * float64(tariff.BilledMinutes(time.Duration(seconds*float64(time.Second)).Round(time.Millisecond)))
}

// copy gives a staged copy's two legs half of its time each.
func (z *sizing) copy() []draw {
	if z.SecondLeg == nil {
		return []draw{z.leg(z.Runtime)}
	}
	z.assume(z.about, "A staged copy bills two legs, each for half of its time")
	z.exact, z.rounded = z.exact/2, max(60, z.rounded/2)
	if z.Duration > 0 {
		z.rounded = wholeMinutes(z.exact)
	}
	return []draw{z.leg(z.Runtime), z.leg(*z.SecondLeg)}
}

func (z *sizing) leg(on factory.Runtime) draw {
	d := draw{
		compute{on.Name, tariff.Meter{Family: tariff.Copy.Family(on.Kind), Runtime: on.Kind}, 1, 1, 0}, z.rounded, 0,
	}
	if on.Kind == tariff.SelfHosted {
		z.assume(on.Name, "The machines behind a self-hosted runtime are left out")
		return d
	}
	d.size = z.dius()
	switch {
	case on.Kind != tariff.ManagedVNet:
	case on.TTL != nil && *on.TTL > 0:
		d.seconds, d.startup, d.ttl = z.exact, z.Startup.Seconds(), on.TTL.Seconds()
		if on.Reserved > 0 {
			d.size, d.atOnce = float64(on.Reserved), math.Inf(1)
		}
		z.assume(on.Name, "Copies keep %g DIUs up until a TTL of %g minutes ends, and are not rounded",
			d.size, d.ttl/60)
	case z.Startup > 0:
		d.seconds = wholeMinutes(z.exact + z.Startup.Seconds())
	case z.past.runs == 0:
		z.assume(z.about,
			"A copy in a managed VNet also pays for up to 2 minutes in the queue, which is not added (--assume NAME.startup=2m)")
	}
	return d
}

func (z *sizing) dius() float64 {
	ceiling := float64(max(tariff.MinDIUs, z.MaxDIUs))
	switch {
	case z.UsedDIUs > 0:
		return float64(z.UsedDIUs)
	case z.past.size > 0 && (z.MaxDIUs == 0 || z.past.size <= ceiling):
		if z.Duration > 0 {
			z.assume(z.about, "DIUs are the means of %s", z.past.source())
		}
		return z.past.size
	case z.MaxDIUs < tariff.MinDIUs:
		z.assume(z.about, "A copy whose DIUs are Auto, an expression or under %d uses %[1]d, the usual minimum",
			tariff.MinDIUs)
	default:
		z.assume(z.about, "These copies use all the %g DIUs that they are set to", ceiling)
	}
	return ceiling
}

func (z *sizing) flow() []draw {
	var ttl time.Duration
	if z.Runtime.TTL != nil {
		ttl = *z.Runtime.TTL
	}
	draws := []draw{
		z.cluster(tariff.Meter{Family: tariff.DataFlowVCore, Tier: cmp.Or(z.Tier, tariff.General)},
			tariff.MinDataFlowCores, ttl),
	}
	if z.SelfHostedSource {
		z.assume(z.about, "A data flow with a self-hosted source also bills its time as self-hosted data movement")
		meter := tariff.Meter{Family: tariff.SelfHostedMovement, Runtime: tariff.SelfHosted}
		draws = append(draws, draw{compute: compute{meter: meter, size: 1}, seconds: z.rounded})
	}
	return draws
}

// cluster runs one job at a time, and is not rounded to minutes.
func (z *sizing) cluster(meter tariff.Meter, least int, ttl time.Duration) draw {
	d := draw{
		compute{cmp.Or(z.Pool, z.Runtime.Name), meter, float64(max(least, z.Cores)), 1, ttl.Seconds()}, z.exact,
		z.Startup.Seconds(),
	}
	switch {
	case z.Cores == 0 && z.past.size > 0:
		d.size = z.past.size
		z.assume(z.about, "The vCores are those of %s", z.past.source())
	case z.Duration == 0 && z.Twin != nil && z.twin().Cores > z.Cores:
		z.assume(z.about, "The smaller of two clusters takes no longer, which only a trial can show")
	case z.Cores == 0 && z.Size != "":
		z.assume(z.about, "Only a run would show these clusters' size, so each has %d vCores (--assume NAME.cores=16)", least)
	case z.Cores < least:
		z.assume(z.about, "These run on %d vCores, the smallest cluster of their kind", least)
	}
	if z.Startup == 0 && z.past.runs == 0 {
		z.assume(z.about,
			"A cluster's start-up is billed, and is taken to be part of the duration (--assume NAME.startup=4m adds it)")
	}
	if ttl == 0 {
		d.seconds += d.startup
	} else {
		z.assume(z.about, "A cluster runs one job at a time, and idles for up to %g minutes after it", ttl.Minutes())
	}
	return d
}

// dispatch covers pipeline and external activities, which a managed VNet bills by the uptime of its nodes.
func (z *sizing) dispatch(class tariff.Class) (draws []draw) {
	on := z.Runtime
	if tariff.UsesSpark(z.Type) {
		z.exact = cmp.Or(z.Duration.Seconds(), z.past.seconds, z.exact) // its billed time is the dispatch's
		draws = append(draws, z.cluster(tariff.Meter{Family: tariff.SparkVCore}, tariff.MinSparkCores, z.SparkTTL))
	} else if class == tariff.External {
		z.assume(z.about, "What an external activity starts, such as a database's or a cluster's work, is left out")
	}
	d := draw{
		compute{on.Name, tariff.Meter{Family: class.Family(on.Kind), Runtime: on.Kind}, 1, 1, 0}, z.rounded,
		z.Startup.Seconds(),
	}
	if on.Kind == tariff.ManagedVNet {
		d.size, d.ttl = float64(max(1, on.Reserved)), tariff.VNetTTL.Seconds()
		d.atOnce = d.size * float64(class.AtOnce())
		if on.TTL != nil && *on.TTL > 0 {
			d.ttl = on.TTL.Seconds()
		}
		z.assume(on.Name,
			"Managed VNet nodes bill while they are up, which is until a TTL of %g minutes after their last activity",
			d.ttl/60)
	}
	return append(draws, d)
}
