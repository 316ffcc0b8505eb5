package factory

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A ForEach that is not sequential runs this many items at once, unless it says otherwise.
const defaultBatch = 20

type activityJSON struct {
	Name, Type, State, OnInactiveMarkAs string
	DependsOn                           []dependency
	Inputs, Outputs                     []reference
	LinkedServiceName                   reference
	TypeProperties                      struct {
		Activities, IfTrueActivities, IfFalseActivities, DefaultActivities []activityJSON
		Cases                                                              []struct {
			Value      loose
			Activities []activityJSON
		}
		Items, IsSequential, BatchCount     loose
		WaitOnCompletion, WaitTimeInSeconds loose
		Pipeline                            reference
		Parameters                          arguments

		Dataset, ConnectVia, IntegrationRuntime reference
		DataFlow, Notebook, SparkJob            reference
		DataIntegrationUnits, EnableStaging     loose
		StagingSettings                         struct{ LinkedServiceName reference }
		Compute                                 computeJSON
		NumExecutors, ExecutorSize, DriverSize  loose
	}
}

type dependency struct {
	Activity             string
	DependencyConditions []string
}

func (f *factory) readPipeline(o object, p *Pipeline) (err error) {
	var properties struct {
		Activities []activityJSON
		Parameters map[string]struct{ DefaultValue loose }
	}
	if err := o.decode(&properties); err != nil {
		return err
	}
	p.Lists = map[string]int{}
	for name, parameter := range properties.Parameters {
		// An empty default only holds the place of what a caller will pass.
		if n := parameter.DefaultValue.length(); n > 0 {
			p.Lists[strings.ToLower(name)] = n
		}
	}
	p.Activities, err = f.readActivities(properties.Activities)
	return err
}

// readActivities reads one level of a pipeline, in an order that it can run in.
func (f *factory) readActivities(list []activityJSON) ([]*Activity, error) {
	var activities []*Activity
	byName, source := map[string]*Activity{}, map[*Activity]activityJSON{}
	for _, j := range list {
		if j.Name == "" || j.Type == "" {
			return nil, errors.New(`an activity lacks its "name" or its "type"`)
		}
		a := &Activity{Name: j.Name, Type: j.Type}
		activities, byName[strings.ToLower(j.Name)], source[a] = append(activities, a), a, j
	}
	for _, a := range activities {
		for _, d := range source[a].DependsOn {
			before, ok := byName[strings.ToLower(d.Activity)]
			if !ok {
				return nil, fmt.Errorf("activity %q depends on %q, which is not beside it", a.Name, d.Activity)
			}
			a.After = append(a.After, before)
		}
	}
	activities, err := inOrder(activities, func(a *Activity) []*Activity { return a.After },
		func(a *Activity) string { return a.Name })
	if err != nil {
		return nil, fmt.Errorf("activities depend on each other %w", err)
	}
	outcomes := map[*Activity]string{}
	for _, a := range activities {
		a.Idle, outcomes[a] = source[a].outcome(a.After, outcomes)
		if a.Idle != "" {
			continue
		}
		if err := f.readActivity(source[a], a); err != nil {
			return nil, fmt.Errorf("activity %q: %w", a.Name, err)
		}
	}
	return activities, nil
}

// outcome says whether an activity runs when nothing fails by accident, and how it looks to those after it.
func (j activityJSON) outcome(after []*Activity, outcomes map[*Activity]string) (Idle, string) {
	for i, d := range j.DependsOn {
		was := outcomes[after[i]]
		meets := func(wanted string) bool {
			return strings.EqualFold(wanted, was) || strings.EqualFold(wanted, "completed") && was != "skipped"
		}
		conditions := d.DependencyConditions
		if !slices.ContainsFunc(conditions, meets) && (len(conditions) > 0 || was != "succeeded") {
			return OnFailure, "skipped"
		}
	}
	if strings.EqualFold(j.State, "inactive") {
		return Inactive, cmp.Or(strings.ToLower(j.OnInactiveMarkAs), "succeeded")
	}
	return "", "succeeded"
}

func (f *factory) readActivity(j activityJSON, a *Activity) error {
	p := j.TypeProperties
	var err error
	branch := func(name string, list []activityJSON) {
		if err == nil {
			b := Branch{Name: name}
			b.Activities, err = f.readActivities(list)
			a.Branches = append(a.Branches, b)
		}
	}
	switch strings.ToLower(j.Type) {
	case "foreach":
		a.Loop = &Loop{List: p.Items.asList(), Parallel: 1}
		if !p.IsSequential.is("true") {
			a.Loop.Parallel = cmp.Or(p.BatchCount.count(), defaultBatch)
		}
		branch("", p.Activities)
	case "until":
		a.Loop = &Loop{List: List{Items: Unknown}, Parallel: 1}
		branch("", p.Activities)
	case "ifcondition":
		branch("true", p.IfTrueActivities)
		branch("false", p.IfFalseActivities)
	case "switch":
		for _, c := range p.Cases {
			branch(c.Value.text, c.Activities)
		}
		branch("default", p.DefaultActivities)
	case "executepipeline":
		var call Call
		call, err = f.call(p.Pipeline, p.Parameters)
		a.Call, a.Detached = &call, !p.WaitOnCompletion.is("true")
	case "wait":
		a.Duration = time.Duration(p.WaitTimeInSeconds.count()) * time.Second
	}
	if err != nil {
		return err
	}
	return f.place(j, a)
}
