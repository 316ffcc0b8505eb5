package factory

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"spend/internal/tariff"
)

// A ForEach that is not sequential runs this many items at once, unless it says otherwise.
const defaultBatch = 20

type activityJSON struct {
	shape                               string
	Name, Type, State, OnInactiveMarkAs string
	DependsOn                           []dependency
	Inputs, Outputs                     []reference
	LinkedServiceName                   reference
	TypeProperties                      struct {
		Activities, IfTrueActivities, IfFalseActivities, DefaultActivities activityList
		Cases                                                              []struct {
			Value      loose
			Activities activityList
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
		Conf                                    arguments
		SparkPool, TargetBigDataPool            reference
		Expression, On                          loose
		Source, Sink                            copyEnd
	}
}

// copyEnd is a copy's source or sink. Other activities use the same keys for other shapes.
type copyEnd struct{ kind, script string }

func (c *copyEnd) UnmarshalJSON(data []byte) error {
	var end arguments
	err := json.Unmarshal(data, &end)
	c.kind, c.script = end["type"].text, end["preCopyScript"].text
	return err
}

// activityList is one level of a pipeline, which is decoded when it is read.
type activityList struct{ json.RawMessage }

// decode notes each activity's shape, which is all that it says but for its name and place.
func (l activityList) decode(templated bool) (list []activityJSON, err error) {
	if l.RawMessage == nil {
		return nil, nil
	}
	var raw []json.RawMessage
	if err := (object{properties: l.RawMessage, templated: templated}).decode(&raw); err != nil {
		return nil, err
	}
	list = make([]activityJSON, len(raw))
	for i, text := range raw {
		var own struct{ Inputs, Outputs, LinkedServiceName, TypeProperties any }
		o := object{properties: text, templated: templated}
		if err := cmp.Or(o.decode(&list[i]), o.decode(&own)); err != nil {
			return nil, err
		}
		class, _ := tariff.ClassOf(list[i].Type)
		if _, unset := own.TypeProperties.(string); unset && class == tariff.Control {
			return nil, fmt.Errorf("activity %q: %w", list[i].Name, errUnset)
		}
		list[i].shape = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, own)))
	}
	return list, nil
}

type dependency struct {
	Activity             string
	DependencyConditions []string
}

func (f *factory) readPipeline(o object, p *Pipeline) (err error) {
	var properties struct {
		Activities activityList
		Parameters map[string]struct{ DefaultValue loose }
	}
	if err := o.decode(&properties); err != nil {
		return err
	}
	p.Lists, p.Defaults = map[string]int{}, Values{}
	for name, parameter := range properties.Parameters {
		// An empty default only holds the place of what a caller will pass.
		if n := parameter.DefaultValue.length(); n > 0 {
			p.Lists[strings.ToLower(name)] = n
		}
		if value := parameter.DefaultValue; value.text != "" && !value.isExpression() {
			p.Defaults[strings.ToLower(name)] = value.text
		}
	}
	p.Activities, err = f.readActivities(properties.Activities)
	return err
}

// readActivities reads one level of a pipeline, in an order that it can run in.
func (f *factory) readActivities(level activityList) ([]*Activity, error) {
	list, err := level.decode(f.reading.templated)
	if err != nil {
		return nil, err
	}
	var activities []*Activity
	byName, source := map[string]*Activity{}, map[*Activity]activityJSON{}
	for _, j := range list {
		if j.Name == "" || j.Type == "" {
			return nil, errors.New(`an activity lacks its "name" or its "type"`)
		}
		a := &Activity{Name: j.Name, Type: j.Type, shape: j.shape}
		activities, byName[strings.ToLower(j.Name)], source[a] = append(activities, a), a, j
	}
	for _, a := range activities {
		j := source[a]
		j.DependsOn = nil
		for _, d := range source[a].DependsOn {
			if before, ok := byName[strings.ToLower(d.Activity)]; ok {
				a.After, j.DependsOn = append(a.After, before), append(j.DependsOn, d)
			} else {
				f.warn("%s/%s depends on %q, which is not beside it, so it is priced as if it did not wait",
					f.reading.name, a.Name, d.Activity)
			}
		}
		source[a] = j
	}
	activities, err = inOrder(activities, func(a *Activity) []*Activity { return a.After },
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
	branch := func(name string, list activityList) {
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
		a.Condition = p.Expression.text
		branch("true", p.IfTrueActivities)
		branch("false", p.IfFalseActivities)
	case "switch":
		a.Condition = p.On.text
		for _, c := range p.Cases {
			branch(c.Value.text, c.Activities)
		}
		branch("default", p.DefaultActivities)
	case "executepipeline":
		if call, err := f.call(p.Pipeline, p.Parameters); err != nil {
			f.leaveOut(Unpriced{"activity", f.reading.name + "/" + a.Name, err.Error(), true})
		} else {
			a.Call, a.Detached = &call, !p.WaitOnCompletion.is("true")
		}
	case "wait":
		a.Duration = time.Duration(p.WaitTimeInSeconds.count()) * time.Second
	}
	if err != nil {
		return err
	}
	return f.place(j, a)
}
