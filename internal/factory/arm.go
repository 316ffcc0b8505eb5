package factory

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// template is an ARM template, or its file of parameters.
type template struct {
	Parameters map[string]struct{ DefaultValue, Value any }
	Variables  map[string]any
	Resources  resources
}

type resource struct {
	Name, Type      string
	Existing        bool
	Condition, Copy any
	Properties      json.RawMessage
	Resources       resources
}

// resources is an array, or from language version 2 an object by symbolic name.
type resources []resource

func (r *resources) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*[]resource)(r))
	}
	var named map[string]resource
	err := json.Unmarshal(data, &named)
	for _, name := range slices.Sorted(maps.Keys(named)) {
		*r = append(*r, named[name])
	}
	return err
}

// addTemplate reads an export, with the values of the parameter file that Azure writes beside it.
func (f *factory) addTemplate(path string, t template) error {
	var beside template
	if name := strings.Replace(filepath.Base(path), "TemplateFor", "TemplateParametersFor",
		1); name != filepath.Base(path) {
		if err := readJSON(filepath.Join(filepath.Dir(path), name), &beside); err != nil &&
			!errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	given := map[string]any{}
	for name, p := range beside.Parameters {
		given[name] = p.Value
	}
	return f.addResources(path, t.Resources, t.values(given))
}

func (t template) values(given map[string]any) armValues {
	values := armValues{}
	for name, p := range t.Parameters {
		values["parameters/"+strings.ToLower(name)] = p.DefaultValue
	}
	for name, value := range given {
		if value != nil {
			values["parameters/"+strings.ToLower(name)] = value
		}
	}
	for name, value := range t.Variables {
		values["variables/"+strings.ToLower(name)] = value
	}
	return values
}

func (f *factory) addResources(path string, all resources, values armValues) error {
	for _, r := range all {
		provider, _, full := strings.Cut(strings.ToLower(r.Type), "/")
		var err error
		switch {
		case values.fill(r.Condition) == false:
		case strings.EqualFold(r.Type, "Microsoft.Resources/deployments"):
			err = f.addDeployment(path, r, values)
		case !full || provider == "microsoft.datafactory" || provider == "microsoft.synapse":
			err = cmp.Or(f.addResource(path, r, values), f.addResources(path, r.Resources, values))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *factory) addResource(path string, r resource, values armValues) error {
	k := kindOf(r.Type[strings.LastIndex(r.Type, "/")+1:])
	if k == "" || k != factoryKind && (r.Existing || r.Properties == nil) {
		return nil
	}
	o := object{name: fmt.Sprint(values.fill(r.Name)), path: path, templated: true}
	if owner, own, ok := strings.Cut(o.name, "/"); ok {
		f.design.Factory, o.name = owner, own
	}
	if r.Copy != nil {
		f.leaveOut(Unpriced{Kind: string(k), Name: o.name,
			Reason: "a copy loop deploys several, and only one is read: price an export of the deployed factory"})
	}
	var properties any
	_ = json.Unmarshal(r.Properties, &properties) // it is valid JSON, or a factory's that is absent
	var err error
	if o.properties, err = json.Marshal(values.fill(properties)); err != nil {
		return err
	}
	return f.add(k, o)
}

// addDeployment reads a nested template, which is how Bicep writes a module.
func (f *factory) addDeployment(path string, r resource, outer armValues) error {
	var nested struct {
		ExpressionEvaluationOptions struct{ Scope string }
		Parameters                  map[string]any
		Template                    *template
	}
	if err := json.Unmarshal(r.Properties, &nested); err != nil || nested.Template == nil {
		f.leaveOut(Unpriced{Kind: "deployment", Name: fmt.Sprint(outer.fill(r.Name)),
			Reason: "its template is not written out in it: if that has pipelines, give a folder that holds both files"})
		return nil //nolint:nilerr // it is listed
	}
	values := outer
	if strings.EqualFold(nested.ExpressionEvaluationOptions.Scope, "inner") {
		given := map[string]any{}
		for name, parameter := range nested.Parameters {
			given[name] = unset(name)
			if passed, ok := outer.fill(parameter).(map[string]any); ok {
				given[name] = passed["value"]
			}
		}
		values = nested.Template.values(given)
	}
	return f.addResources(path, nested.Template.Resources, values)
}
