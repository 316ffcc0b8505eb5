package factory

import (
	"errors"
	"fmt"
	"slices"

	"spend/internal/tariff"
)

// errElsewhere means that a setting is sound, but is not for this kind of activity.
var errElsewhere = errors.New("does not apply")

// set gives an activity one setting, as plans and assumptions spell it.
func (a *Activity) set(setting, value string) (err error) {
	class := a.Class()
	cluster := class == tariff.DataFlow || tariff.UsesSpark(a.Type)
	keptWarm := cluster || a.Runtime.Kind == tariff.ManagedVNet && class != tariff.Control
	switch {
	case setting == "duration" && len(a.Branches) == 0 && a.Call == nil:
		a.Duration, err = parseDuration(value)
		if err == nil && a.Duration == 0 {
			err = errors.New("a duration must be more than zero")
		}
	case setting == "startup" && keptWarm:
		a.Startup, err = parseDuration(value)
	case setting == "ttl" && tariff.UsesSpark(a.Type):
		a.SparkTTL, err = parseDuration(value)
	case setting == "ttl" && keptWarm:
		ttl, err := parseDuration(value)
		a.Runtime.TTL = &ttl
		return err
	case setting == "dius" && class == tariff.Copy && (a.Runtime.Kind != tariff.SelfHosted || a.SecondLeg != nil):
		a.UsedDIUs, err = parseCount(value, 2, tariff.MaxDIUs)
	case setting == "cores" && cluster:
		a.Cores, err = parseCount(value, 1, maxCount)
	case setting == "tier" && class == tariff.DataFlow:
		a.Tier, err = oneOf(value, "a data flow tier", tariff.General, tariff.MemoryOptimized, tariff.ComputeOptimized)
	case setting == "items" && a.Loop != nil:
		a.Loop.Parameter = ""
		a.Loop.Items, err = parseCount(value, 0, maxCount)
	case setting == "parallel" && a.Loop != nil:
		a.Loop.Parallel, err = parseCount(value, 1, maxCount)
	case setting == "branch" && a.Loop == nil && len(a.Branches) > 0:
		return a.take(value)
	default:
		return fmt.Errorf("%s %w to a %s activity on the %s runtime", setting, errElsewhere, a.Type, a.Runtime.Kind)
	}
	return err
}

func (a *Activity) take(branch string) error {
	var names []string
	for _, b := range a.Branches {
		names = append(names, b.Name)
	}
	name, err := oneOf(branch, "a branch of "+a.Name, names...)
	if err == nil {
		a.Taken = &a.Branches[slices.Index(names, name)]
	}
	return err
}

// set gives a trigger one setting. Saying how often it fires also starts it.
func (t *Trigger) set(setting, value string) (err error) {
	switch setting {
	case "every":
		t.Stopped, t.Runs, t.Backfills = false, nil, false
		t.Schedule, err = parseEvery(value)
	case "runs":
		runs, err := parseCount(value, 0, maxCount)
		t.Stopped, t.Runs, t.Schedule = false, &runs, nil
		return err
	default:
		state, err := oneOf(value, "a trigger's state", "started", "stopped")
		t.Stopped = state == "stopped"
		return err
	}
	return err
}
