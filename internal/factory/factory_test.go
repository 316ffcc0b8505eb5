package factory_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spend/internal/bill"
	"spend/internal/factory"
)

// repository is a made-up factory: each object's properties, by folder and name.
func repository() map[string]string {
	return map[string]string{
		"factory/adf-shop": `{}`,
		"pipeline/load": `{"activities": [
			{"name": "publish", "type": "Copy", "dependsOn": [{"activity": "Stage", "dependencyConditions": ["Succeeded"]}],
			 "inputs": [{"referenceName": "lake"}], "outputs": [{"referenceName": "private"}], "typeProperties": {"dataIntegrationUnits": 16}},
			{"name": "stage", "type": "Copy", "inputs": [{"referenceName": "till"}], "outputs": [{"referenceName": "private"}],
			 "typeProperties": {"dataIntegrationUnits": {"value": "@pipeline().parameters.dius", "type": "Expression"}}},
			{"name": "each", "type": "ForEach", "typeProperties": {"items": {"value": "@createArray('a,b', 'c')", "type": "Expression"}, "batchCount": 5,
			 "activities": [{"name": "look", "type": "Lookup", "typeProperties": {"dataset": {"referenceName": "private"}}}]}},
			{"name": "flow", "type": "ExecuteDataFlow", "typeProperties": {"integrationRuntime": {"referenceName": "vnet"}, "compute": {"coreCount": 8}}},
			{"name": "swap", "type": "SqlServerStoredProcedure", "linkedServiceName": {"referenceName": "lake"}}]}`,
		"trigger/often": `{"type": "ScheduleTrigger", "runtimeState": "Started", "pipelines": [{"pipelineReference": {"referenceName": "load"}}],
			"typeProperties": {"recurrence": {"frequency": "Minute", "interval": 10, "startTime": "2021-01-01T00:00:00Z"}}}`,
		"dataset/lake":          `{"linkedServiceName": {"referenceName": "lake"}}`,
		"dataset/private":       `{"linkedServiceName": {"referenceName": "private"}}`,
		"dataset/till":          `{"linkedServiceName": {"referenceName": "till"}}`,
		"linkedService/lake":    `{}`,
		"linkedService/private": `{"connectVia": {"referenceName": "vnet"}}`,
		"linkedService/till":    `{"connectVia": {"referenceName": "shop"}}`,

		"integrationRuntime/shop": `{"type": "SelfHosted"}`,
		"integrationRuntime/vnet": `{"type": "Managed", "managedVirtualNetwork": {"referenceName": "default"}, "typeProperties": {"computeProperties": {
			"dataFlowProperties": {"computeType": "MemoryOptimized", "coreCount": 32, "timeToLive": 10},
			"copyComputeScaleProperties": {"dataIntegrationUnit": 8, "timeToLive": 5}, "pipelineExternalComputeScaleProperties": {"timeToLive": 20}}}}`,
	}
}

const repositoryOutline = `stage: Copy on self-hosted
publish: Copy on managed-vnet ttl=5m0s reserved=8 maxDIUs=16 after=stage
each: ForEach on azure loop=2/5
look: Lookup on managed-vnet ttl=20m0s
flow: ExecuteDataFlow on managed-vnet ttl=10m0s cores=32 tier=memory-optimized
swap: SqlServerStoredProcedure on azure
often fires 4320 times
`

// outline spells what a design says, with its firings in April 2022.
func outline(d *factory.Design) string {
	var b strings.Builder
	for _, p := range d.Pipelines {
		for a := range factory.All(p.Activities) {
			fmt.Fprintf(&b, "%s: %s on %s", a.Name, a.Type, a.Runtime.Kind)
			if a.Runtime.TTL != nil {
				fmt.Fprint(&b, " ttl=", *a.Runtime.TTL)
			}
			for _, fact := range []string{
				fmt.Sprint("duration=", a.Duration), fmt.Sprint("reserved=", a.Runtime.Reserved),
				fmt.Sprint("maxDIUs=", a.MaxDIUs),
				fmt.Sprint("dius=", a.UsedDIUs), fmt.Sprint("cores=", a.Cores), fmt.Sprint("tier=", a.Tier),
			} {
				if _, value, _ := strings.Cut(fact, "="); strings.Trim(value, "0s") != "" {
					fmt.Fprint(&b, " ", fact)
				}
			}
			if a.Loop != nil {
				fmt.Fprintf(&b, " loop=%d/%d", a.Loop.Items, a.Loop.Parallel)
			}
			for _, before := range a.After {
				fmt.Fprint(&b, " after=", before.Name)
			}
			b.WriteString("\n")
		}
	}
	for _, t := range d.Triggers {
		fmt.Fprintf(&b, "%s fires %d times\n", t.Name, len(t.Firings(bill.Date(2022, 4, 1).Month())))
	}
	return b.String() + strings.Join(d.Warnings, "\n")
}

func write(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func gitFolder(t *testing.T, dir string, objects map[string]string) string {
	t.Helper()
	for path, properties := range objects {
		write(t, filepath.Join(dir, path+".json"),
			fmt.Sprintf(`{"name": %q, "properties": %s}`, filepath.Base(path), properties))
	}
	return dir
}

func armExport(objects map[string]string) string {
	var resources []string
	for _, path := range slices.Sorted(maps.Keys(objects)) {
		if kind, name, _ := strings.Cut(path, "/"); kind != "factory" {
			resources = append(resources, fmt.Sprintf(`{"name": "[concat(parameters('factoryName'), '/%s')]",
				"type": "Microsoft.DataFactory/factories/%ss", "properties": %s}`, name, kind, objects[path]))
		}
	}
	return `{"parameters": {"factoryName": {"defaultValue": "adf-shop"}, "minutes": {"defaultValue": 5}}, "resources": [` +
		strings.Join(resources, ",") + "]}"
}

func wantOutline(t *testing.T, path, want string) *factory.Design {
	t.Helper()
	d, err := factory.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	if got := outline(d); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	return d
}

func wantRefusal(t *testing.T, path, want string) {
	t.Helper()
	if _, err := factory.Read(path); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v\nwant %s", err, want)
	}
}

func TestAFolderAndItsExportAreOneDesign(t *testing.T) {
	top, published := t.TempDir(), t.TempDir()
	folder := gitFolder(t, filepath.Join(top, "src", "adf [dev]"), repository())
	objects := repository()
	objects["trigger/often"] = strings.Replace(objects["trigger/often"], `"interval": 10`,
		`"interval": "[parameters('minutes')]"`, 1)
	export := write(t, filepath.Join(published, "ARMTemplateForFactory.json"), "\ufeff"+armExport(objects))
	write(t, filepath.Join(published, "ARMTemplateParametersForFactory.json"),
		`{"parameters": {"minutes": {"value": 10}}}`)
	plan := write(t, filepath.Join(top, "plan.toml"), `factory = 'src\adf [dev]'`)
	for _, path := range []string{folder, top, export, published, plan} {
		if d := wantOutline(t, path, repositoryOutline); d.Factory != "adf-shop" {
			t.Errorf("%s is of the factory %q", path, d.Factory)
		}
	}
}

func TestABrokenObjectIsNamedWithItsCause(t *testing.T) {
	for _, c := range []struct{ object, from, to, want string }{
		{"pipeline/load", `"Stage"`, `"publish"`, "in a cycle (publish > publish)"},
		{
			"pipeline/load", `: 16`, `: 300`,
			`activity "publish": dataIntegrationUnits: "300" is not a whole number from 0 to 256`,
		},
		{"pipeline/load", `"type": "Lookup", `, ``, `lacks its "name" or its "type"`},
		{
			"pipeline/load", `"ExecuteDataFlow", "typeProperties": {`,
			`"ExecutePipeline", "typeProperties": {"pipeline": {"referenceName": "load"},`,
			`load/flow: it starts "load", which leads back to it`,
		},
		{"trigger/often", `"load"`, `"gone"`, `trigger often: it starts the pipeline "gone"`},
		{"trigger/often", `"Minute"`, `"Minuet"`, `did you mean "minute"?`},
		{"trigger/often", `"interval": 10`, `"interval": 0`, `interval: "0" is not a whole number`},
		{"trigger/often", `2021-01-01T00:00:00Z`, `01/02/2021`, `startTime: "01/02/2021" is not a time`},
		{"dataset/lake", `{"referenceName": "lake"}`, `7`, `dataset lake: linkedservicename cannot be a JSON number`},
	} {
		objects := repository()
		objects[c.object] = strings.Replace(objects[c.object], c.from, c.to, 1)
		d, err := factory.Read(gitFolder(t, t.TempDir(), objects))
		if err != nil || len(d.Unpriced) != 1 {
			t.Fatalf("%s: got %v, %v", c.want, d, err)
		}
		if u := d.Unpriced[0]; !u.Broken || !strings.Contains(u.Kind+" "+u.Name+": "+u.Reason, c.want) {
			t.Errorf("got %v\nwant %s", u, c.want)
		}
	}
}

func TestWhatIsNoFactoryIsRefused(t *testing.T) {
	wantRefusal(t, gitFolder(t, t.TempDir(), map[string]string{"pipeline/load": "{\n,}"}),
		"load.json, line 2: not valid JSON")
	dir := t.TempDir()
	wantRefusal(t, dir, "holds no pipeline")
	wantRefusal(t, filepath.Join(dir, "gone"), "does not exist")
	gitFolder(t, filepath.Join(dir, "a"), repository())
	gitFolder(t, filepath.Join(dir, "b"), repository())
	wantRefusal(t, dir, "holds several factories")
	write(t, filepath.Join(dir, "a", "pipeline", "load - Copy.json"), `{"name": "Load", "properties": {}}`)
	wantRefusal(t, filepath.Join(dir, "a"), "both define the pipeline")
}

func TestAMissingObjectIsAWarning(t *testing.T) {
	objects := repository()
	delete(objects, "integrationRuntime/shop")
	wantOutline(t, gitFolder(t, t.TempDir(), objects),
		strings.Replace(repositoryOutline, "self-hosted", "managed-vnet ttl=5m0s reserved=8", 1)+
			`the integration runtime "shop" is not in these files, so what uses it is priced on the default runtime`)
}

// April 2022 begins on a Friday, and has five Fridays and five Saturdays.
func TestSchedules(t *testing.T) {
	for recurrence, want := range map[string]int{
		`"Hour", "interval": "5", "startTime": "2022-03-31T22:00:00"`:                                              144,
		`"Hour", "startTime": "2022-04-30T12:30:00+02:00"`:                                                         12,
		`"Hour", "startTime": "2022-04-30 12:30:00.5+0200"`:                                                        12,
		`"Hour", "endTime": "2022-04-02T00:00:00Z"`:                                                                24,
		`"Hour", "startTime": "2022-05-01"`:                                                                        0,
		`"Day", "interval": 2, "startTime": "2022-03-31T06:00:00Z"`:                                                15,
		`"Day", "schedule": {"hours": [6, 18], "minutes": [0, 30]}`:                                                120,
		`"Day", "schedule": {"minutes": [15]}`:                                                                     720,
		`"Week", "schedule": {"weekDays": ["Monday", "saturday"], "hours": [6]}`:                                   9,
		`"Week", "interval": 2, "startTime": "2022-03-25T06:00:00Z"`:                                               2,
		`"Month", "schedule": {"monthDays": [1, 31, -1]}`:                                                          2,
		`"Month", "interval": 3, "startTime": "2022-02-01T00:00:00Z"`:                                              0,
		`"Month", "schedule": {"monthlyOccurrences": [{"day": "Friday"}]}`:                                         5,
		`"Month", "schedule": {"monthlyOccurrences": [{"day": "Monday", "occurrence": 5}]}`:                        0,
		`"Month", "endTime": "2022-04-26", "schedule": {"monthlyOccurrences": [{"day": "Mon", "occurrence": -1}]}`: 1,
	} {
		for kind, shape := range map[string]string{
			"Schedule": `{"recurrence": {"frequency": %s}}`, "TumblingWindow": `{"frequency": %s}`,
		} {
			export := armExport(map[string]string{
				"pipeline/p": `{}`,
				"trigger/t":  fmt.Sprintf(`{"type": "%sTrigger", "typeProperties": `+shape+`}`, kind, recurrence),
			})
			t.Run(recurrence, func(t *testing.T) {
				wantOutline(t, write(t, filepath.Join(t.TempDir(), "export.json"), export),
					fmt.Sprintf("t fires %d times\n", want))
			})
		}
	}
}

// Any file gives a design that can be played out, or an error that names the file.
func FuzzRead(f *testing.F) {
	f.Add(armExport(repository()))
	f.Add(
		`{"variables": {"a": "[concat(variables('a'), variables('a'))]"}, "resources": [{"type": "pipelines", "name": "[variables('a')]"}]}`)
	f.Add(wholePlan)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(dir, "design.toml")
		if json.Valid([]byte(text)) {
			path = filepath.Join(dir, "design.json")
		} else if strings.Contains(strings.ToLower(text), "factory") {
			t.Skip("it would read other files")
		}
		if d, err := factory.Read(write(t, path, text)); err == nil {
			outline(d)
		} else if !strings.Contains(err.Error(), path) {
			t.Errorf("the error names no file: %v", err)
		}
	})
}
