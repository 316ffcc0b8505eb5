package demo

import (
	"errors"
	"path"
	"strconv"
	"time"

	"spend/internal/bill"
)

// gitFolder makes the factory's definitions as they stand on a day, in the layout of its Git repository.
func (s service) gitFolder(folder string, day bill.Day) (files []file, err error) {
	save := func(kind, name string, properties object) {
		f, fault := jsonFile(path.Join(folder, kind, name+".json"), object{"name": name, "properties": properties})
		files, err = append(files, f), errors.Join(err, fault)
	}
	save("factory", s.name, object{
		"globalConfigurations": object{"PipelineBillingEnabled": strconv.FormatBool(s.billsByPipeline)},
	})
	for _, c := range []connection{shopAPI(), warehouse(), lake()} {
		save("linkedService", c.name, object{"type": c.linkedService})
		save("dataset", c.name+"_data",
			object{"type": c.dataset, "linkedServiceName": reference("LinkedService", c.name)})
	}
	started := map[trigger][]object{}
	for _, p := range s.pipelines {
		var activities []object
		after := []object{}
		for _, a := range p.activities {
			a = a.on(day)
			activities = append(activities, a.definition(after))
			after = []object{{"activity": a.name, "dependencyConditions": []string{"Succeeded"}}}
		}
		save("pipeline", p.name, object{"activities": activities})
		started[p.trigger] = append(started[p.trigger], object{"pipelineReference": reference("Pipeline", p.name)})
	}
	for t, pipelines := range started {
		save("trigger", t.name, object{
			"type": "ScheduleTrigger", "runtimeState": "Started", "pipelines": pipelines,
			"typeProperties": object{"recurrence": t.recurrence()},
		})
	}
	return files, err
}

func reference(kind, name string) object {
	return object{"referenceName": name, "type": kind + "Reference"}
}

func (c connection) reference() object { return reference("Dataset", c.name+"_data") }

func (a activity) definition(after []object) object {
	d := object{"name": a.name, "type": a.kind, "dependsOn": after}
	source := object{"type": a.source.format + "Source"}
	switch a.kind {
	case "Copy":
		d["inputs"], d["outputs"] = []object{a.source.reference()}, []object{a.sink.reference()}
		d["typeProperties"] = object{
			"source": source, "sink": object{"type": a.sink.format + "Sink"}, "dataIntegrationUnits": a.units,
		}
	case "Lookup":
		d["typeProperties"] = object{"source": source, "dataset": a.source.reference(), "firstRowOnly": false}
	case "ForEach":
		d["typeProperties"] = object{
			"items":      object{"value": "@activity('list_stores').output.value", "type": "Expression"},
			"activities": []object{a.body.definition([]object{})},
		}
	case "SqlServerStoredProcedure":
		d["linkedServiceName"] = reference("LinkedService", a.sink.name)
		d["typeProperties"] = object{"storedProcedureName": "[dbo].[" + a.name + "]"}
	}
	return d
}

func (t trigger) recurrence() object {
	frequency, unit := "Minute", time.Minute
	switch {
	case t.every%(24*time.Hour) == 0:
		frequency, unit = "Day", 24*time.Hour
	case t.every%time.Hour == 0:
		frequency, unit = "Hour", time.Hour
	}
	return object{
		"frequency": frequency, "interval": int64(t.every / unit), "timeZone": "UTC",
		"startTime": firstDay.Time().Add(time.Duration(t.hour) * time.Hour),
	}
}
