package attribution

import (
	"context"
	"database/sql"
	"time"

	"spend/internal/tariff"
	"spend/queries"
)

// Activity is how one activity ran in a period. Times are medians in seconds, and a zero was not reported.
type Activity struct {
	Step
	// PipelineName, Name and TypeName are spelt as in the latest run.
	PipelineName, Name, TypeName string
	Class                        tariff.Class
	Runtime                      tariff.Runtime
	Source, Sink                 string
	Runs, Failed, PipelineRuns   int
	First, Last                  time.Time

	Seconds, CopySeconds, QueueSeconds float64
	// Short counts the runs of a minute or less, and Empty those that moved nothing.
	Short, Empty        int
	DIUs, Cores, Billed float64
	Rows, Bytes         Range

	StartupSeconds, SinkSeconds, SinkPartitions float64
	// Replacing counts the copies that first emptied their table.
	Replacing int
	Timeouts  Timeouts
}

// Timeouts is how often an activity ran out of time, and the Seconds that this took in all.
// Failing is the time of all its failed runs, and Longest that of its longest success.
type Timeouts struct {
	Count                     int
	Seconds, Failing, Longest float64
}

// Range holds the middle four fifths of the values that Count runs reported.
type Range struct {
	Count     int
	Low, High float64
}

// Pipeline is how one pipeline ran in a period. Times are medians in seconds.
type Pipeline struct {
	Job
	Name string
	// Failed counts the runs in which an activity failed.
	Runs, Failed int
	// Interval is the time from one run's start to the next one's; zero when the history does not tell runs apart.
	Seconds, Interval float64
	Activities        []*Activity
}

// Profile is how a ledger's pipelines ran, those with the most activity runs first.
type Profile struct {
	Pipelines  []*Pipeline
	Activities []*Activity
	ByJob      map[Job]*Pipeline
	ByStep     map[Step]*Activity
}

// Profile reads how the pipelines ran. It is empty without run history.
func (l *Ledger) Profile(ctx context.Context, engine queries.Runner) (*Profile, error) {
	p := &Profile{ByJob: map[Job]*Pipeline{}, ByStep: map[Step]*Activity{}}
	if len(l.owners) == 0 {
		return p, nil
	}
	activities, err := queries.Collect(ctx, engine, "platform/activities.sql", l.Period, scanActivity)
	if err != nil {
		return nil, err
	}
	pipelines, err := queries.Collect(ctx, engine, "platform/pipeline_runs.sql", l.Period,
		func(rows *sql.Rows, p *Pipeline) error {
			return rows.Scan(&p.Owner, &p.Pipeline, &p.Runs, &p.Failed, &p.Seconds, &p.Interval)
		})
	if err != nil {
		return nil, err
	}
	for _, a := range activities {
		if owner, found := l.owners[a.Job]; found {
			a.Owner = owner
			p.add(&a)
		}
	}
	for _, runs := range pipelines {
		owner, found := l.owners[runs.Job]
		if known := p.ByJob[Job{owner, runs.Pipeline}]; found && known != nil {
			if known.Runs == 0 {
				known.Seconds, known.Interval = runs.Seconds, runs.Interval
			}
			known.Runs, known.Failed = known.Runs+runs.Runs, known.Failed+runs.Failed
		}
	}
	for _, pipeline := range p.Pipelines {
		pipeline.infer()
	}
	return p, nil
}

func scanActivity(rows *sql.Rows, a *Activity) error {
	err := rows.Scan(&a.Owner, &a.Pipeline, &a.Activity, &a.Type, &a.PipelineName, &a.Name, &a.TypeName, &a.Class,
		&a.Runtime, &a.Source, &a.Sink,
		&a.Runs, &a.Failed, &a.PipelineRuns, &a.First, &a.Last, &a.Seconds, &a.CopySeconds, &a.QueueSeconds, &a.Short,
		&a.DIUs, &a.Cores, &a.Billed,
		&a.Rows.Count, &a.Empty, &a.Rows.Low, &a.Rows.High, &a.Bytes.Count, &a.Bytes.Low, &a.Bytes.High,
		&a.StartupSeconds, &a.SinkSeconds, &a.SinkPartitions, &a.Replacing, &a.Timeouts.Count, &a.Timeouts.Seconds,
		&a.Timeouts.Failing, &a.Timeouts.Longest)
	a.Class = classOf(a.Class, a.Type, a.DIUs > 0)
	return err
}

// add takes activities with the most runs first. One that two logs spell differently keeps the larger log's medians.
func (p *Profile) add(a *Activity) {
	if known := p.ByStep[a.Step]; known != nil {
		known.Runs += a.Runs
		known.Failed += a.Failed
		known.PipelineRuns += a.PipelineRuns
		known.Replacing += a.Replacing
		known.Short, known.Empty = known.Short+a.Short, known.Empty+a.Empty
		if a.First.Before(known.First) {
			known.First = a.First
		}
		if a.Last.After(known.Last) {
			known.Last = a.Last
		}
		return
	}
	if p.ByJob[a.Job] == nil {
		p.ByJob[a.Job] = &Pipeline{Job: a.Job, Name: a.PipelineName}
		p.Pipelines = append(p.Pipelines, p.ByJob[a.Job])
	}
	p.ByStep[a.Step], p.Activities = a, append(p.Activities, a)
	p.ByJob[a.Job].Activities = append(p.ByJob[a.Job].Activities, a)
}

// infer takes a pipeline whose log has no run IDs to run its activities once each, one after another.
func (p *Pipeline) infer() {
	if p.Runs > 0 {
		return
	}
	for _, a := range p.Activities {
		p.Runs, p.Failed = max(p.Runs, a.Runs), p.Failed+a.Failed
	}
	for _, a := range p.Activities {
		p.Seconds += a.Seconds * float64(a.Runs) / float64(p.Runs)
	}
	p.Failed = min(p.Failed, p.Runs)
}
