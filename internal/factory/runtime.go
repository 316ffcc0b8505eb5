package factory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"spend/internal/tariff"
)

// defaultRuntime serves whatever names no other. It may have no file, or one that puts it in a managed VNet.
const defaultRuntime = "AutoResolveIntegrationRuntime"

type computeJSON struct{ CoreCount, ComputeType, TimeToLive loose }

type runtimeJSON struct {
	name                  string
	Type                  string
	ManagedVirtualNetwork *reference
	TypeProperties        struct {
		SSISProperties    *struct{}
		ComputeProperties struct {
			DataFlowProperties                     computeJSON
			CopyComputeScaleProperties             struct{ DataIntegrationUnit, TimeToLive loose }
			PipelineExternalComputeScaleProperties struct {
				TimeToLive, NumberOfPipelineNodes, NumberOfExternalNodes loose
			}
		}
	}
}

func (r runtimeJSON) kind() tariff.Runtime {
	switch {
	case strings.EqualFold(r.Type, "SelfHosted"):
		return tariff.SelfHosted
	case r.ManagedVirtualNetwork != nil:
		return tariff.ManagedVNet
	}
	return tariff.Azure
}

// forClass picks out the settings that apply to one class of activity.
func (r runtimeJSON) forClass(class tariff.Class) Runtime {
	compute := r.TypeProperties.ComputeProperties
	nodes := compute.PipelineExternalComputeScaleProperties
	var ttl, reserved loose
	switch {
	case class == tariff.DataFlow:
		ttl = compute.DataFlowProperties.TimeToLive
	case r.kind() != tariff.ManagedVNet:
	case class == tariff.Copy:
		ttl = compute.CopyComputeScaleProperties.TimeToLive
		reserved = compute.CopyComputeScaleProperties.DataIntegrationUnit
	case class == tariff.Pipeline:
		ttl, reserved = nodes.TimeToLive, nodes.NumberOfPipelineNodes
	default:
		ttl, reserved = nodes.TimeToLive, nodes.NumberOfExternalNodes
	}
	runtime := Runtime{Name: r.name, Kind: r.kind(), Reserved: reserved.count()}
	if minutes, err := parseCount(ttl.text, 0, maxCount); err == nil {
		runtime.TTL = new(time.Duration(minutes) * time.Minute)
	}
	return runtime
}

// place finds where an activity runs, and on how much compute.
func (f *factory) place(j activityJSON, a *Activity) error {
	p, class := j.TypeProperties, a.Class()
	switch {
	case class == tariff.Control:
		a.Runtime = Runtime{Kind: tariff.Azure}
	case class == tariff.Copy:
		return f.placeCopy(j, a)
	case class == tariff.DataFlow:
		f.placeFlow(j, a)
	case p.Dataset.name() != "":
		a.Runtime = f.ofDataset(p.Dataset).forClass(class)
	case j.LinkedServiceName.name() != "":
		a.Runtime = f.ofService(j.LinkedServiceName).forClass(class)
	default:
		a.Runtime = f.runtime(p.ConnectVia).forClass(class)
	}
	if tariff.UsesSpark(a.Type) {
		f.placeSpark(j, a)
	}
	return nil
}

func (f *factory) placeCopy(j activityJSON, a *Activity) (err error) {
	p := j.TypeProperties
	source, sink := f.ofFirst(j.Inputs), f.ofFirst(j.Outputs)
	if p.EnableStaging.is("true") {
		staging := f.ofService(p.StagingSettings.LinkedServiceName)
		a.SecondLeg, sink = new(stricter(staging, sink).forClass(tariff.Copy)), staging
	}
	a.Runtime = stricter(source, sink).forClass(tariff.Copy)
	a.From = f.end(j.Inputs, p.Source)
	a.To = f.end(j.Outputs, p.Sink)
	a.Replaces = tariff.EmptiedTable(p.Sink.script) != ""
	if dius := p.DataIntegrationUnits; dius.isExpression() {
		a.Size = dius.text
	} else if dius.text != "" && !dius.is("auto") {
		if a.MaxDIUs, err = parseCount(dius.text, 0, tariff.MaxDIUs); err != nil {
			return fmt.Errorf("dataIntegrationUnits: %w", err)
		}
	}
	return nil
}

// stricter picks the runtime of a copy between two: self-hosted wins, then a managed VNet.
func stricter(a, b runtimeJSON) runtimeJSON {
	order := []tariff.Runtime{tariff.Azure, tariff.ManagedVNet, tariff.SelfHosted}
	if slices.Index(order, b.kind()) > slices.Index(order, a.kind()) {
		return b
	}
	return a
}

// placeFlow sizes a data flow. An activity's own size counts only on the default runtime, or where its runtime has
// none.
func (f *factory) placeFlow(j activityJSON, a *Activity) {
	runtime := f.runtime(j.TypeProperties.IntegrationRuntime)
	first, second := runtime.TypeProperties.ComputeProperties.DataFlowProperties, j.TypeProperties.Compute
	if strings.EqualFold(runtime.name, defaultRuntime) {
		first, second = second, first
	}
	a.Runtime = runtime.forClass(tariff.DataFlow)
	if first.CoreCount.count() == 0 && !strings.Contains(first.CoreCount.text, "@") {
		first.CoreCount = second.CoreCount
	}
	a.Cores = first.CoreCount.count()
	if first.CoreCount.isExpression() {
		a.Size = first.CoreCount.text
	}
	if tier := cmp.Or(first.ComputeType.text, second.ComputeType.text); !strings.HasPrefix(tier, "@") {
		a.Tier = tariff.TierOf(tier)
	}

	var flow struct {
		TypeProperties struct {
			Sources []struct{ Dataset, LinkedService reference }
		}
	}
	f.find(flowKind, j.TypeProperties.DataFlow.name(), &flow)
	for _, source := range flow.TypeProperties.Sources {
		if f.ofDataset(source.Dataset).kind() == tariff.SelfHosted ||
			f.ofService(source.LinkedService).kind() == tariff.SelfHosted {
			a.SelfHostedSource = true
		}
	}
}

func (f *factory) end(datasets []reference, settings copyEnd) End {
	name := append(datasets, reference{})[0].name()
	var dataset struct{ LinkedServiceName reference }
	f.find(datasetKind, name, &dataset)
	return End{strings.ToLower(name), strings.ToLower(dataset.LinkedServiceName.name()), settings.kind}
}

func (f *factory) ofFirst(datasets []reference) runtimeJSON {
	return f.ofDataset(append(datasets, reference{})[0])
}

func (f *factory) ofDataset(r reference) runtimeJSON {
	var dataset struct{ LinkedServiceName reference }
	f.follow(datasetKind, r, &dataset)
	return f.ofService(dataset.LinkedServiceName)
}

func (f *factory) ofService(r reference) runtimeJSON {
	var service struct{ ConnectVia reference }
	f.follow(serviceKind, r, &service)
	return f.runtime(service.ConnectVia)
}

func (f *factory) runtime(r reference) runtimeJSON {
	runtime := runtimeJSON{name: r.name()}
	if runtime.name == "" || strings.EqualFold(runtime.name, defaultRuntime) || !f.follow(runtimeKind, r, &runtime) {
		runtime.name = defaultRuntime
		f.find(runtimeKind, defaultRuntime, &runtime)
	}
	return runtime
}

func (f *factory) follow(k kind, r reference, into any) bool {
	found := f.find(k, r.name(), into)
	if !found && r.name() != "" {
		f.warn("the %s %q is not in these files, so what uses it is priced on the default runtime", k, r.name())
	}
	return found
}

// listServices lists what bills by the hour, with no pipeline.
func (f *factory) listServices() {
	const hours = " bills for every hour that it is started, which its file does not say: add it as a [[charge]] in a plan"
	for _, o := range f.sorted(runtimeKind) {
		var runtime runtimeJSON
		f.find(runtimeKind, o.name, &runtime)
		if runtime.TypeProperties.SSISProperties != nil {
			f.leaveOut(Unpriced{Kind: "SSIS runtime", Name: o.name, Reason: "it" + hours})
			f.warn("the SSIS runtime %q%s", o.name, hours)
		} else if strings.EqualFold(runtime.Type, "Airflow") {
			f.leaveOut(Unpriced{Kind: "Airflow runtime", Name: o.name, Reason: "it" + hours})
		}
	}
	for _, o := range f.sorted(captureKind) {
		f.leaveOut(Unpriced{Kind: "change data capture", Name: o.name,
			Reason: "once started it bills 4 data flow vCores while it processes changes, up to 96 vCore-hours a day: " +
				`add its hours as a [[charge]] on the meter "data-flow-vcore" in a plan`})
	}
}
