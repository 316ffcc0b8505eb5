package factory

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
)

// maxExpansions bounds the work on one ARM expression, whose variables may refer to each other.
const maxExpansions = 1000

// template is an ARM template, or its file of parameters.
type template struct {
	Parameters map[string]struct{ DefaultValue, Value any }
	Variables  map[string]any
	Resources  []resource
}

type resource struct {
	Name, Type string
	Properties any
	Resources  []resource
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
	values := armValues{}
	for name, p := range t.Parameters {
		values["parameters/"+strings.ToLower(name)] = p.DefaultValue
	}
	for name, p := range beside.Parameters {
		if p.Value != nil {
			values["parameters/"+strings.ToLower(name)] = p.Value
		}
	}
	for name, value := range t.Variables {
		values["variables/"+strings.ToLower(name)] = value
	}
	return f.addResources(path, t.Resources, values)
}

func (f *factory) addResources(path string, resources []resource, values armValues) error {
	for _, r := range resources {
		provider, _, full := strings.Cut(strings.ToLower(r.Type), "/")
		if full && provider != "microsoft.datafactory" && provider != "microsoft.synapse" {
			continue
		}
		if k := kindOf(r.Type[strings.LastIndex(r.Type, "/")+1:]); k != "" {
			name := fmt.Sprint(values.fill(r.Name))
			if owner, own, ok := strings.Cut(name, "/"); ok {
				f.design.Factory, name = owner, own
			}
			properties, err := json.Marshal(values.fill(r.Properties))
			if err == nil {
				err = f.add(k, object{name, path, properties})
			}
			if err != nil {
				return err
			}
		}
		if err := f.addResources(path, r.Resources, values); err != nil {
			return err
		}
	}
	return nil
}

// armValues holds a template's parameters and variables, as "parameters/name" in lower case.
type armValues map[string]any

// fill replaces the expressions in a value. What it cannot work out stays as it is written.
func (v armValues) fill(value any) any {
	switch value := value.(type) {
	case string:
		e := armExpression{values: v, left: maxExpansions}
		if result := e.expand(value); !e.failed {
			return result
		}
	case []any:
		for i := range value {
			value[i] = v.fill(value[i])
		}
	case map[string]any:
		for key := range value {
			value[key] = v.fill(value[key])
		}
	}
	return value
}

// armExpression works out the few functions that exports and Bicep use for names and settings.
type armExpression struct {
	values armValues
	left   int
	failed bool
}

func (e *armExpression) expand(value any) any {
	text, ok := value.(string)
	if !ok || !strings.HasPrefix(text, "[") || !strings.HasSuffix(text, "]") {
		return value
	}
	return e.evaluate(text[1 : len(text)-1])
}

func (e *armExpression) evaluate(text string) any {
	if literal, ok := unquote(text); ok {
		return literal
	}
	if n, err := strconv.Atoi(strings.TrimSpace(text)); err == nil {
		return n
	}
	function, terms := splitCall(text)
	e.left--
	if e.left < 0 || len(terms) == 0 {
		e.failed = true
		return ""
	}
	args := make([]string, len(terms))
	for i, term := range terms {
		args[i] = fmt.Sprint(e.evaluate(term))
	}
	switch function {
	case "parameters", "variables":
		if value := e.values[function+"/"+strings.ToLower(args[0])]; value != nil {
			return e.expand(value)
		}
		return "[" + args[0] + "]"
	case "concat", "int", "string":
		return strings.Join(args, "")
	case "format":
		var pairs []string
		for i, arg := range args[1:] {
			pairs = append(pairs, "{"+strconv.Itoa(i)+"}", arg)
		}
		return strings.NewReplacer(pairs...).Replace(args[0])
	}
	return "[" + function + "()]"
}
