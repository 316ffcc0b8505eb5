package estimate_test

import (
	"fmt"
	"strings"
	"testing"
)

// export spells an ARM export whose trigger starts the pipeline load once in April.
func export(activities string, others ...string) string {
	return `{"resources": [` + strings.Join(append(others,
		object("pipeline", "load", `"activities": [`+activities+`]`),
		object("trigger", "monthly",
			`"type": "ScheduleTrigger", "pipelines": [{"pipelineReference": {"referenceName": "load"}}],
			"typeProperties": {"recurrence": {"frequency": "Month"}}`),
	), ",") + "]}"
}

func object(kind, name, properties string) string {
	return fmt.Sprintf(`{"type": "Microsoft.DataFactory/factories/%ss", "name": "adf-main/%s", "properties": {%s}}`,
		kind, name, properties)
}

func activity(name, kind, typeProperties string) string {
	return fmt.Sprintf(`{"name": %q, "type": %q, "typeProperties": {%s}}`, name, kind, typeProperties)
}

func loop(items string) string {
	return activity("each", "ForEach", `"items": `+items+`, "activities": [`+aCopy+`]`)
}

const aCopy = `{"name": "copy", "type": "Copy"}`

func TestNestedActivities(t *testing.T) {
	choice := activity("if", "IfCondition",
		`"ifTrueActivities": [`+activity("look", "Lookup", "")+`], "ifFalseActivities": [`+aCopy+`]`)
	child := object("pipeline", "child",
		`"parameters": {"tables": {"defaultValue": [1]}}, "activities": [`+loop(`"@pipeline().parameters.tables"`)+`]`)
	for name, c := range map[string]struct {
		export         string
		assume         []string
		runs, diuHours string
		assumed        string
	}{
		"a spelt-out loop": {export(loop(`"@range(0, 15)"`)), nil, "17", "1", "These loops run 15 times"},
		"an unknown loop":  {export(loop(`"@activity('x').output"`)), nil, "3", "0.0667", "each counts once"},
		"an assumed loop": {
			export(loop(`"@activity('x').output"`)), []string{"each.items=30", "load/cop*.duration=2m"}, "32", "4",
			"As asked: each.items=30",
		},
		"a passed array": {
			export(activity("call", "ExecutePipeline",
				`"pipeline": {"referenceName": "child"}, "parameters": {"Tables": [1, 2, 3]}`), child),
			nil, "6", "0.2", "These loops run 3 times: child/each",
		},
		"the dearest branch": {
			export(choice), nil, "3", "0.0667",
			"dearest branch (choose with --assume NAME.branch=false): load/if (false)",
		},
		"a chosen branch": {export(choice), []string{"if.branch=TRUE"}, "3", "0", "As asked"},
		"a failure path": {
			export(aCopy +
				`, {"name": "again", "type": "Copy", "dependsOn": [{"activity": "copy", "dependencyConditions": ["Failed"]}]}`),
			nil, "2", "0.0667", "Nothing fails, so these do not run: load/again",
		},
		"an inactive activity": {
			export(`{"name": "copy", "type": "Copy", "state": "Inactive"}`), nil, "1", "0",
			"Inactive activities do not run",
		},
		"a staged copy": {
			export(activity("copy", "Copy", `"enableStaging": true`)), nil, "2", "0.1333", "bills two legs",
		},
		"set DIUs": {
			export(activity("copy", "Copy", `"dataIntegrationUnits": 30`)), nil, "2", "0.5", "all the 30 DIUs",
		},
		"a stopped trigger": {export(aCopy), []string{"monthly.state=stopped"}, "0", "0", "load ($0.01867 a run)"},
		"a new schedule":    {export(aCopy), []string{"load.every=day"}, "60", "2", "These fire 30 times"},
	} {
		t.Run(name, func(t *testing.T) {
			e := price(t, nil, read(t, "export.json", c.export, c.assume...))
			wantQuantity(t, e, "orchestration", c.runs)
			wantQuantity(t, e, "cloud-data-movement", c.diuHours)
			wantAssumed(t, e, c.assumed)
		})
	}
}

func TestAnEventTriggerIsAWarning(t *testing.T) {
	text := export(aCopy, object("trigger", "on file",
		`"type": "BlobEventsTrigger", "pipelines": [{"pipelineReference": {"referenceName": "load"}}]`))
	if e := price(t, nil, read(t, "export.json", text)); len(e.Warnings) != 1 ||
		!strings.Contains(e.Warnings[0], `"on file.runs=100"`) {
		t.Errorf("the warnings are %q", e.Warnings)
	}
	e := price(t, nil, read(t, "export.json", text, "on file.runs=100"))
	wantQuantity(t, e, "orchestration", "202")
	if len(e.Warnings) > 0 {
		t.Errorf("the warnings are %q", e.Warnings)
	}
}
