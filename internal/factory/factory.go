package factory

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// kind is a kind of object. Without its spaces, it is the name of a Git folder.
type kind string

const (
	pipelineKind kind = "pipeline"
	triggerKind  kind = "trigger"
	datasetKind  kind = "dataset"
	serviceKind  kind = "linked service"
	runtimeKind  kind = "integration runtime"
	flowKind     kind = "data flow"
	notebookKind kind = "notebook"
	sparkJobKind kind = "spark job definition"
	factoryKind  kind = "factory"
	captureKind  kind = "adf cdc"
	poolKind     kind = "big data pool"
)

// kindOf reads a folder's name or the end of a resource type. It gives "" for what has no bearing on cost.
func kindOf(name string) kind {
	k, _ := oneOf(strings.TrimSuffix(strings.ToLower(name), "s"), "", pipelineKind, triggerKind, datasetKind,
		serviceKind, runtimeKind, flowKind, notebookKind, sparkJobKind, factoryKind, captureKind, poolKind)
	return k
}

// object is a definition that has been found and not yet understood.
type object struct {
	name, path string
	properties json.RawMessage
	// templated is set in an ARM template, where an expression may stand for any object.
	templated bool
}

// factory gathers objects by kind and lower-case name, and resolves the references between them.
type factory struct {
	objects   map[kind]map[string]object
	pipelines map[string]*Pipeline
	design    Design
	// reading is the pipeline that is being read.
	reading object
}

func (f *factory) add(k kind, o object) error {
	if k == factoryKind {
		f.design.Factory = o.name
		return nil
	}
	if f.objects[k] == nil {
		f.objects[k] = map[string]object{}
	}
	if twin, ok := f.objects[k][strings.ToLower(o.name)]; ok && o.templated {
		if len(twin.properties) >= len(o.properties) { // modules declare an object again to refer to it
			return nil
		}
	} else if ok {
		return fmt.Errorf("%s and %s both define the %s %q: remove one", twin.path, o.path, k, o.name)
	}
	f.objects[k][strings.ToLower(o.name)] = o
	return nil
}

func (f *factory) sorted(k kind) []object {
	return slices.SortedFunc(maps.Values(f.objects[k]), func(a, b object) int {
		return strings.Compare(a.name, b.name)
	})
}

func (o object) decode(into any) error {
	err := json.Unmarshal(o.properties, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && o.templated && mismatch.Value == "string" {
		if mismatch.Field == "" {
			return errUnset
		}
		return nil // the rest was decoded, and the object takes its defaults
	}
	return plainly(err)
}

var errUnset = errors.New("its definition is a template expression that these files give no value")

func (f *factory) leaveOut(u Unpriced) {
	if !slices.Contains(f.design.Unpriced, u) {
		f.design.Unpriced = append(f.design.Unpriced, u)
	}
}

// broken lists an object that cannot be understood, so that it neither stops the rest nor passes for free.
func (f *factory) broken(k kind, o object, err error) {
	f.leaveOut(Unpriced{string(k), o.name, fmt.Sprintf("%v (in %s)", err, filepath.Base(o.path)), true})
}

// find decodes the object that a reference names, and reports whether there is one.
func (f *factory) find(k kind, name string, into any) bool {
	o, ok := f.objects[k][strings.ToLower(name)]
	if !ok {
		return false
	}
	if err := o.decode(into); err != nil {
		f.broken(k, o, err)
	}
	return true
}

func (f *factory) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(f.design.Warnings, warning) {
		f.design.Warnings = append(f.design.Warnings, warning)
	}
}

func (f *factory) resolve() {
	f.pipelines = map[string]*Pipeline{}
	objects := f.sorted(pipelineKind)
	for _, o := range objects {
		p := &Pipeline{Name: o.name}
		f.pipelines[strings.ToLower(o.name)], f.design.Pipelines = p, append(f.design.Pipelines, p)
	}
	for i, o := range objects {
		f.reading = o
		if err := f.readPipeline(o, f.design.Pipelines[i]); err != nil {
			f.broken(pipelineKind, o, err)
		}
	}
	for _, o := range f.sorted(triggerKind) {
		if trigger, err := f.readTrigger(o); err != nil {
			f.broken(triggerKind, o, err)
		} else {
			f.design.Triggers = append(f.design.Triggers, trigger)
		}
	}
	f.listServices()
	f.breakCircles()
}

// breakCircles drops every call that leads back to its own pipeline: such a run has no end to price.
func (f *factory) breakCircles() {
	if _, err := inOrder(f.design.Pipelines, callees, func(p *Pipeline) string { return p.Name }); err == nil {
		return
	}
	var circular []*Activity
	for _, p := range f.design.Pipelines {
		for a := range All(p.Activities) {
			if a.Call != nil && reaches(a.Call.Pipeline, p, map[*Pipeline]bool{}) {
				circular = append(circular, a)
				f.leaveOut(Unpriced{"activity", p.Name + "/" + a.Name, fmt.Sprintf(
					"it starts %q, which leads back to it, so a run has no end to price: remove the circle",
					a.Call.Pipeline.Name), true})
			}
		}
	}
	for _, a := range circular {
		a.Call = nil
	}
}

func reaches(from, to *Pipeline, seen map[*Pipeline]bool) bool {
	if from == to || seen[from] {
		return from == to
	}
	seen[from] = true
	return slices.ContainsFunc(callees(from), func(next *Pipeline) bool { return reaches(next, to, seen) })
}

// call resolves a reference to a pipeline.
func (f *factory) call(to reference, parameters map[string]loose) (Call, error) {
	p, ok := f.pipelines[strings.ToLower(to.name())]
	if !ok {
		return Call{}, fmt.Errorf(
			"it starts the pipeline %q, which is not in these files: add it, or remove the reference", to.name())
	}
	call := Call{Pipeline: p, Lists: map[string]List{}, Arguments: map[string]string{}}
	for name, value := range parameters {
		call.Lists[strings.ToLower(name)], call.Arguments[strings.ToLower(name)] = value.asList(), value.text
	}
	return call, nil
}

func callees(p *Pipeline) (called []*Pipeline) {
	for a := range All(p.Activities) {
		if a.Call != nil {
			called = append(called, a.Call.Pipeline)
		}
	}
	return called
}

// inOrder puts each thing after those that it needs, and refuses a circle.
func inOrder[T comparable](things []T, needs func(T) []T, name func(T) string) ([]T, error) {
	var ordered, path []T
	done := map[T]bool{}
	var visit func(things []T) error
	visit = func(things []T) error {
		for _, thing := range things {
			if finished, seen := done[thing]; finished {
				continue
			} else if seen {
				var names []string
				for _, step := range append(path[slices.Index(path, thing):], thing) {
					names = append(names, name(step))
				}
				return fmt.Errorf("in a cycle (%s)", strings.Join(names, " > "))
			}
			done[thing], path = false, append(path, thing)
			if err := visit(needs(thing)); err != nil {
				return err
			}
			done[thing], path, ordered = true, path[:len(path)-1], append(ordered, thing)
		}
		return nil
	}
	err := visit(things)
	return ordered, err
}
