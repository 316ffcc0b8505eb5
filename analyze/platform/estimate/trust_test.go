package estimate_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"spend/analyze"
	"spend/analyze/platform/estimate"
	"spend/internal/bill"
	"spend/internal/factory"
	kit "spend/internal/testkit"
)

// node is an activity of a made-up factory. Its seconds are in the run history alone.
type node struct {
	id, setting, seconds int
	kind                 string
	inner                []node
}

func grow(r *rand.Rand, next *int, depth int) (nodes []node) {
	for range 1 + r.IntN(4) {
		*next++
		n := node{
			*next, r.IntN(3), 30 + r.IntN(5000),
			[]string{"Copy", "Copy", "Lookup", "ExecuteDataFlow", "ForEach"}[r.IntN(5-depth)], nil,
		}
		if n.kind == "ForEach" {
			n.setting, n.inner = *next, grow(r, next, 1)
		}
		nodes = append(nodes, n)
	}
	return nodes
}

// spelling says how one factory is written down.
type spelling struct {
	activity, pipeline, folder string
	shuffle                    *rand.Rand
}

func (s spelling) activities(nodes []node) string {
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		settings := fmt.Sprintf(`"source": {"sqlReaderQuery": "select %d"}`, n.setting)
		if n.inner != nil {
			settings = fmt.Sprintf(`"items": "@range(0, %d)", "activities": [%s]`, n.setting, s.activities(n.inner))
		}
		texts[i] = activity(fmt.Sprint(s.activity, n.id), n.kind, settings)
	}
	if s.shuffle != nil {
		s.shuffle.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
	}
	return strings.Join(texts, ",")
}

func (s spelling) design(t *testing.T, pipelines [][]node) *factory.Design {
	dir := t.TempDir()
	for i, nodes := range pipelines {
		name := fmt.Sprint(s.pipeline, nodes[0].id)
		kit.WriteFile(t, filepath.Join(dir, s.folder, "pipeline", name+".json"),
			fmt.Appendf(nil, `{"properties": {"folder": {"name": %q}, "activities": [%s]}}`, s.folder,
				s.activities(nodes)))
		kit.WriteFile(t, filepath.Join(dir, s.folder, "trigger", name+".json"), fmt.Appendf(nil,
			`{"properties": {"type": "ScheduleTrigger", "pipelines": [{"pipelineReference": {"referenceName": %q}}],
			"typeProperties": {"recurrence": {"frequency": "Hour", "interval": %d}}}}`, name, i+1))
	}
	d, err := factory.Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func logged(pipeline string, nodes []node) (rows string) {
	start := kit.Day("2022-04-01").Time()
	for _, n := range nodes {
		rows += fmt.Sprintf("%s,a%d,%s,%s,%s\n", pipeline, n.id, n.kind, start.Format(time.RFC3339),
			start.Add(time.Duration(n.seconds)*time.Second).Format(time.RFC3339)) + logged(pipeline, n.inner)
	}
	return rows
}

func withRuns(t *testing.T, log string) analyze.Engine {
	dir := filepath.Join(t.TempDir(), "store")
	kit.Load(t, dir, kit.WriteFile(t, filepath.Join(t.TempDir(), "runs.csv"), []byte(log)))
	return kit.Open(t, dir)
}

func compared(t *testing.T, e analyze.Engine, d, vs *factory.Design) estimate.Estimate {
	t.Helper()
	priced, err := estimate.Price(t.Context(), e, april(), d, vs)
	if err != nil {
		t.Fatal(err)
	}
	return priced
}

func TestARenameAReorderingOrAMoveChangesNothing(t *testing.T) {
	t.Parallel()
	r, next, log := rand.New(rand.NewPCG(1, 2)), 0, "pipeline,activity,type,start,end\n"
	factories := make([][][]node, 12)
	for i := range factories {
		for range 3 {
			nodes := grow(r, &next, 0)
			factories[i], log = append(factories[i], nodes), log+logged(fmt.Sprint("p", nodes[0].id), nodes)
		}
	}
	e, plain := withRuns(t, log), spelling{activity: "a", pipeline: "p"}
	for i, pipelines := range factories {
		alone := price(t, e, plain.design(t, pipelines))
		wantAssumed(t, alone, "the runs of April 2022")
		for _, s := range []spelling{{"b", "p", "", r}, {"a", "q", "src", nil}, {"b", "q", "src/adf", r}} {
			d, vs := s.design(t, pipelines), plain.design(t, pipelines)
			if i%2 == 1 { // the history has the new names
				d, vs = vs, d
			}
			got := compared(t, e, d, vs)
			if !got.Change.Round(6).IsZero() || got.Cost.Round(6).Cmp(alone.Cost.Round(6)) != 0 {
				t.Errorf("factory %d as %+v costs %s, a change of %s; alone, %s", i, s, got.Cost, got.Change,
					alone.Cost)
			}
		}
	}
}

func TestFewerDIUsTakeLonger(t *testing.T) {
	t.Parallel()
	on := func(dius string, assumed ...string) *factory.Design {
		return read(t, "export.json", export(activity("copy", "Copy", `"dataIntegrationUnits": `+dius)), assumed...)
	}
	e := withRuns(t, "pipeline,activity,type,start,end,output\n"+
		`load,copy,Copy,2022-04-01T00:00:00Z,2022-04-01T01:00:00Z,"{""usedDataIntegrationUnits"":32}"`)
	capped := compared(t, e, on("4"), on("0"))
	wantCost(t, capped.Cost, "8.002") // 8 hours on 4 DIUs
	wantCost(t, *capped.Change, "0")
	wantCost(t, *compared(t, nil, on("4"), on("32")).Change, "0")
	wantCost(t, *compared(t, e, on("4", "duration=1h"), on("0", "duration=1h")).Change, "-7")
}

func TestFactoriesAsTheyAreFound(t *testing.T) {
	t.Parallel()
	call := func(to, parameters string) string {
		return activity("run "+to, "ExecutePipeline",
			`"pipeline": {"referenceName": "`+to+`"}, "parameters": {`+parameters+`}`)
	}
	// Six DIUs for a minute are 0.025, and sixty 0.25.
	small := activity("small", "Copy", `"dataIntegrationUnits": 6`)
	large := activity("large", "Copy", `"dataIntegrationUnits": 60`)
	child := func(kind, settings string) string {
		return object("pipeline", "child",
			`"parameters": {"mode": {"defaultValue": "full"}}, "activities": [`+activity("which", kind, settings)+`]`)
	}
	choice := child("IfCondition",
		`"expression": {"value": "@not(equals(toLower(pipeline().parameters.mode), 'delta'))"},
		"ifTrueActivities": [`+large+`], "ifFalseActivities": [`+small+`]`)
	cases := child("Switch", `"on": "@pipeline().parameters.mode", "cases": [{"value": "full", "activities": [`+large+
		`]}], "defaultActivities": [`+small+`]`)
	notebook := activity("merge", "SynapseNotebook", `"executorSize": "Medium", "sparkPool": {"referenceName": "etl"},
		"conf": {"spark.dynamicAllocation.enabled": true, "spark.dynamicAllocation.minExecutors": 9}`)
	module := strings.Replace(export(activity("copy", "Copy",
		`"dataIntegrationUnits": "[parameters('copy').sizes[1]]", "stagingSettings": "[parameters('none')]"`)),
		"{", `{"parameters": {"copy": {"defaultValue": {"sizes": [4, 4]}}},`, 1)
	for name, c := range map[string]struct{ export, assume, cost, unpriced string }{
		"a parameter settles an If":    {export(call("child", `"mode": "Delta"`), choice), "", "0.029", ""},
		"a parameter settles a Switch": {export(call("child", `"mode": "delta"`), cases), "", "0.029", ""},
		"only a run could settle it":   {export(call("child", `"mode": "@variables('m')"`), choice), "", "0.254", ""},
		"an assumed schedule starts only callers": {
			`{"resources": [` + object("pipeline", "load", `"activities": [`+call("child", "")+`]`) + "," +
				object("pipeline", "child", `"activities": [`+small+`]`) + `]}`, "runs=10", "0.28", ""},
		"a module with symbolic names": {`{"variables": {"copy": {"sizes": [4, 6]}}, "resources": {"module": {
			"type": "Microsoft.Resources/deployments", "properties": {"expressionEvaluationOptions": {"scope": "inner"},
			"parameters": {"copy": {"value": "[variables('copy')]"}}, "template": ` + module + `}},
			"off": {"condition": "[equals(1, 2)]", "type": "Microsoft.DataFactory/factories/adfcdcs", "name": "f/off", "properties": {}}}}`,
			"", "0.027", ""},
		"a missing child":      {export(small + "," + call("gone", "")), "", "0.028", "load/run gone"},
		"a missing dependency": {export(`{"dependsOn": [{"activity": "gone"}], ` + small[1:]), "", "0.027", ""},
		"capture and Airflow": {export(small, object("adfcdc", "changes", ""),
			object("integrationRuntime", "dags", `"type": "Airflow"`)),
			"", "0.027", "dags changes"},
		// 80 vCores for 45 minutes and the idle time, with two runs and 45 minutes of dispatch.
		"Spark idles for 15 minutes": {export(notebook), "duration=45m", "12.370188", ""},
		"or as its pool says": {export(notebook,
			object("bigDataPool", "etl", `"autoPause": {"enabled": true, "delayInMinutes": 45}`)),
			"duration=45m", "18.554188", ""},
	} {
		t.Run(name, func(t *testing.T) {
			e := price(t, nil, read(t, "export.json", c.export, strings.Fields(c.assume)...))
			wantCost(t, e.Cost, c.cost)
			var names []string
			for _, u := range e.Unpriced {
				names = append(names, u.Name)
			}
			if got := strings.Join(names, " "); got != c.unpriced {
				t.Errorf("unpriced are %v, want %s", e.Unpriced, c.unpriced)
			}
		})
	}

	t.Run("no trigger", func(t *testing.T) {
		alone := func(step string) *factory.Design {
			return read(t, "export.json", `{"resources": [`+object("pipeline", "load", `"activities": [`+step+`]`)+`]}`)
		}
		e := compared(t, nil, alone(large), alone(small))
		wantCost(t, e.PerRun[0].Cost, "0.252")
		limit := bill.Estimated(1000)
		if len(e.Doubts(limit)) != 1 || len(compared(t, nil, alone(small), alone(small)).Doubts(limit)) != 0 {
			t.Errorf("a dearer run must be doubted, and only that: %v", e.Doubts(limit))
		}
	})
	t.Run("a backfill", func(t *testing.T) {
		wantAssumed(t, price(t, nil, read(t, "export.json", export(small, object("trigger", "windows",
			`"type": "TumblingWindowTrigger", "pipeline": {"pipelineReference": {"referenceName": "load"}},
			"typeProperties": {"frequency": "Hour", "startTime": "2021-04-01T00:00:00Z"}`)))),
			"windows (8,760 windows, up to $236.52)")
	})
	t.Run("an API, a file and a table", func(t *testing.T) {
		const copies = `{"name": "fetch", "type": "Copy", "outputs": [{"referenceName": "csv"}], "typeProperties": {"source": {"type": "RestSource"}}},
			{"name": "fill", "type": "Copy", "dependsOn": [{"activity": "fetch"}], "inputs": [{"referenceName": "csv"}],
			 "typeProperties": {"source": {"type": "DelimitedTextSource"}, "sink": {"type": "AzureSqlSink", "preCopyScript": %q}}}`
		e := price(t, nil, read(t, "export.json", export(fmt.Sprintf(copies, "TRUNCATE TABLE t")), "monthly.runs=600"))
		if len(e.Advice) != 1 || e.Advice[0].Rule != "table-swap" {
			t.Fatalf("got %v", e.Advice)
		}
		wantCost(t, *e.Advice[0].Saving, "9.9975") // 10 hours at 1.00, less 0.00025
		if e := price(t, nil,
			read(t, "export.json", export(fmt.Sprintf(copies, "DELETE FROM t WHERE day = 1")))); len(e.Advice) > 0 {
			t.Errorf("a swap would lose rows, but got %v", e.Advice)
		}
	})
}
