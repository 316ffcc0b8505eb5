package analyze

import (
	"slices"
	"strings"

	"spend/internal/bill"
)

// labels names rows for people. A label says more only where it would otherwise be another row's too.
func labels(keys []Key, by []bill.Dimension) []string {
	brief, uses := make([]string, len(keys)), map[string]int{}
	for i, key := range keys {
		brief[i] = key.label(by, false)
		uses[strings.ToLower(brief[i])]++
	}
	for i, key := range keys {
		if uses[strings.ToLower(brief[i])] > 1 {
			brief[i] = key.label(by, true)
		}
	}
	return brief
}

func (k Key) label(by []bill.Dimension, full bool) string {
	var names []string
	for _, d := range by {
		names = append(names, k.partLabel(d, full, slices.Contains(by, bill.Service)))
	}
	return strings.Join(names, " / ")
}

func (k Key) partLabel(d bill.Dimension, full, besideService bool) string {
	part := k.Part(d)
	switch {
	case d == bill.Meter:
		meter := Meter{Service: k.Part(bill.Service).Name, Subcategory: k.Part(bill.Subcategory).Name, Name: part.Name}
		if besideService {
			meter.Service = ""
		}
		return meter.label(full)
	case part.Value == "":
		return d.Blank()
	case full && part.Name != part.Value:
		return part.Name + " (" + Whereabouts(part.Value) + ")"
	}
	return part.Name
}

// Label names a meter with its service: "Cloud Data Movement (Data Factory v2)".
func (m Meter) Label() string { return m.label(false) }

func (m Meter) label(full bool) string {
	name, context := m.Name, []string{strings.TrimPrefix(m.Service, "Azure ")}
	switch {
	case name == "" && m.Service != "":
		name, context = context[0], []string{"unnamed meter"}
	case name == "":
		name = bill.Meter.Blank()
	}
	// Spark, data flows and databases all call their meter vCore.
	if full || strings.EqualFold(m.Name, "vCore") {
		context = append(context, strings.Trim(strings.TrimPrefix(m.Subcategory, m.Service), " -"))
	}
	context = slices.DeleteFunc(context, func(s string) bool { return s == "" })
	if len(context) > 0 {
		name += " (" + strings.Join(context, ", ") + ")"
	}
	return name
}

// Whereabouts tells like-named resources or subscriptions apart by the rest of their IDs.
func Whereabouts(id string) string {
	const enough = 8 // of a GUID
	segments := strings.Split(strings.Trim(id, "/"), "/")
	if len(segments) < 8 || segments[0] != "subscriptions" {
		return id
	}
	return segments[1][:min(enough, len(segments[1]))] + "/" + segments[3] + "/" +
		strings.Join(segments[6:len(segments)-1], "/")
}
