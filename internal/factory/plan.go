package factory

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"spend/internal/bill"
	"spend/internal/tariff"
)

type planTOML struct {
	Name, Currency, Factory scalar
	Assume                  []string
	Prices                  map[string]scalar
	Pipeline                []pipelineTOML
	Charge                  []chargeTOML
}

type pipelineTOML struct {
	Name, Every, Runs scalar
	At, Days          []scalar
	Activity          []activityTOML
}

type activityTOML struct {
	Name, Type, Runtime, Duration, Startup, TTL, DIUs, Cores, Tier, Items, Parallel scalar
}

type chargeTOML struct{ Name, Quantity, Per, Unit, Price, Meter scalar }

func readPlan(path string) (*Design, error) {
	var plan planTOML
	f, err := decodePlan(path, &plan)
	if err != nil {
		return nil, err
	}
	d := &Design{}
	if plan.Factory.set {
		factory := filepath.FromSlash(strings.ReplaceAll(plan.Factory.text, `\`, "/"))
		if !filepath.IsAbs(factory) {
			factory = filepath.Join(filepath.Dir(path), factory)
		}
		if d, err = readFactory(factory); err != nil {
			f.check("factory", err)
			return nil, f.fault
		}
	}
	d.Name = cmp.Or(plan.Name.text, filepath.Clean(path))
	for i, p := range plan.Pipeline {
		f.addPipeline(d, fmt.Sprint("pipeline.", i), p)
	}
	for i, c := range plan.Charge {
		d.Charges = append(d.Charges, f.charge(fmt.Sprint("charge.", i), c))
	}
	f.addPrices(d, plan)
	if len(d.Pipelines)+len(d.Charges) == 0 {
		return nil, fmt.Errorf("%s has nothing to price: a plan needs a [[pipeline]], a [[charge]] or a factory", path)
	}
	for _, text := range plan.Assume {
		assumption, err := ParseAssumption(text)
		if err == nil {
			err = assumption.Apply(d)
		}
		f.check("assume", err)
	}
	return d, f.fault
}

func (f *planFile) addPipeline(d *Design, key string, t pipelineTOML) {
	p := &Pipeline{Name: cmp.Or(t.Name.text, fmt.Sprint("pipeline ", len(d.Pipelines)+1))}
	if slices.ContainsFunc(d.Pipelines, func(other *Pipeline) bool { return strings.EqualFold(other.Name, p.Name) }) {
		f.check(key+".name", fmt.Errorf("there is already a pipeline named %q", p.Name))
	}
	if len(t.Activity) == 0 {
		f.check(key, errors.New("the pipeline has no [[pipeline.activity]]"))
	}
	for i, step := range t.Activity {
		a := f.activity(fmt.Sprint(key, ".activity.", i), step)
		if i > 0 {
			a.After = []*Activity{p.Activities[i-1]}
		}
		if slices.ContainsFunc(p.Activities, func(other *Activity) bool {
			return strings.EqualFold(other.Name, a.Name)
		}) {
			a.Name = fmt.Sprint(a.Name, " ", i+1)
		}
		p.Activities = append(p.Activities, a)
	}
	trigger := f.trigger(key, t)
	trigger.Name, trigger.Starts = p.Name, []Call{{Pipeline: p}}
	d.Pipelines, d.Triggers = append(d.Pipelines, p), append(d.Triggers, trigger)
}

func (f *planFile) trigger(key string, t pipelineTOML) *Trigger {
	trigger := &Trigger{}
	switch {
	case t.Every.set && !t.Runs.set && t.At == nil:
		f.check(key+".every", trigger.set("every", t.Every.text))
	case t.Runs.set && !t.Every.set && t.At == nil && t.Days == nil:
		f.check(key+".runs", trigger.set("runs", t.Runs.text))
	case len(t.At) > 0 && !t.Every.set && !t.Runs.set:
		trigger.Schedule = &Schedule{Frequency: Day, Interval: 1}
		for _, at := range t.At {
			clock, err := time.Parse("15:04", strings.TrimSpace(at.text))
			if err != nil {
				f.check(key+".at", fmt.Errorf(`%q is not a time of day such as "06:30"`, at.text))
			}
			trigger.Schedule.Times = append(trigger.Schedule.Times, clock.Hour()*60+clock.Minute())
		}
	default:
		f.check(key,
			errors.New(
				`say when the pipeline runs in one way: every = "10m" or at = ["06:00"], each with days if need be, or runs = 20 for the month`))
	}
	if s := trigger.Schedule; s != nil {
		if t.Days != nil && (s.Frequency == Month || s.Interval > minutesPerDay) {
			f.check(key+".days", errors.New(
				`days needs an interval of a day or less: for a weekly run, write at = ["06:00"] with the day`))
		}
		for _, name := range t.Days {
			d, err := parseWeekday(name.text)
			f.check(key+".days", err)
			s.WeekDays = append(s.WeekDays, d)
		}
	}
	return trigger
}

func (f *planFile) activity(key string, t activityTOML) *Activity {
	if !t.Type.set {
		f.check(key, errors.New(`the activity needs a type, such as "Copy"`))
	}
	short := map[string]string{
		"storedprocedure": "SqlServerStoredProcedure", "dataflow": "ExecuteDataFlow", "notebook": "SynapseNotebook",
		"web": "WebActivity",
	}
	kind, err := oneOf(cmp.Or(short[squeeze(t.Type.text)], t.Type.text), "an activity type", tariff.ActivityTypes()...)
	f.check(key+".type", err)
	on, err := oneOf(cmp.Or(t.Runtime.text, string(tariff.Azure)), "a runtime", tariff.Azure, tariff.ManagedVNet,
		tariff.SelfHosted)
	f.check(key+".runtime", err)

	a := &Activity{Name: cmp.Or(t.Name.text, t.Type.text), Type: kind, Runtime: Runtime{Name: string(on), Kind: on}}
	if a.Class() == tariff.DataFlow && on == tariff.SelfHosted {
		a.SelfHostedSource, a.Runtime = true, Runtime{Name: string(tariff.Azure), Kind: tariff.Azure}
	}
	if t.Items.set {
		a.Loop = &Loop{Parallel: 1}
	}
	switch {
	case t.Items.set && (kind == "ForEach" || kind == "Until"):
		f.check(key+".items", errors.New("a plan nests nothing: put items on each activity that repeats"))
	case t.Parallel.set && !t.Items.set:
		f.check(key+".parallel", errors.New("parallel needs items: how many times the activity repeats"))
	}
	settings := map[string]scalar{
		"duration": t.Duration, "startup": t.Startup, "ttl": t.TTL, "dius": t.DIUs,
		"cores": t.Cores, "tier": t.Tier, "items": t.Items, "parallel": t.Parallel,
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if settings[name].set {
			f.check(key+"."+name, a.set(name, settings[name].text))
		}
	}
	if a.UsedDIUs < tariff.MinDIUs {
		a.MaxDIUs, a.UsedDIUs = a.UsedDIUs, 0 // like a factory's setting, it is raised to the minimum
	}
	return a
}

func (f *planFile) charge(key string, t chargeTOML) Charge {
	c := Charge{Name: cmp.Or(t.Name.text, t.Meter.text), Unit: t.Unit.text}
	if c.Name == "" || !t.Quantity.set || t.Price.set == t.Meter.set {
		f.check(key, errors.New("a charge needs a name, a quantity, and either a price or a meter"))
	}
	var err error
	c.Quantity, err = parseAmount(t.Quantity.text)
	f.check(key+".quantity", err)
	per, err := oneOf(cmp.Or(t.Per.text, "month"), "a period", "hour", "day", "month")
	f.check(key+".per", err)
	c.Per = unitOf(per)
	if t.Price.set {
		price, err := parseAmount(t.Price.text)
		f.check(key+".price", err)
		c.Price = new(bill.MoneyOf(price))
		return c
	}
	if t.Unit.set {
		f.check(key+".unit", errors.New("a meter has its own unit: remove this one"))
	}
	c.Meter, err = parseMeter(t.Meter.text)
	f.check(key+".meter", err)
	return c
}

func (f *planFile) addPrices(d *Design, plan planTOML) {
	d.Prices = map[tariff.Meter]bill.Money{}
	for _, name := range slices.Sorted(maps.Keys(plan.Prices)) {
		key := "prices." + strings.ToLower(name)
		meter, err := parseMeter(name)
		f.check(key, err)
		price, err := parseAmount(plan.Prices[name].text)
		f.check(key, err)
		d.Prices[meter] = bill.MoneyOf(price)
	}
	if plan.Currency.set {
		var err error
		d.Currency, err = bill.ParseCurrency(plan.Currency.text)
		f.check("currency", err)
	} else if len(d.Prices) > 0 || slices.ContainsFunc(d.Charges, func(c Charge) bool { return c.Price != nil }) {
		d.Currency = tariff.ListCurrency
	}
}
