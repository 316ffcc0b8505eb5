package factory

import (
	"cmp"
	"strings"
	"time"

	"spend/internal/tariff"
)

// placeSpark adds up a driver and the least executors, from the activity or else from what it runs, and finds how
// long its pool then idles.
func (f *factory) placeSpark(j activityJSON, a *Activity) {
	type session struct {
		DriverCores, ExecutorCores, NumExecutors loose
		Conf                                     arguments
	}
	var job struct {
		SessionProperties, JobProperties session
		BigDataPool, TargetBigDataPool   reference
	}
	p := j.TypeProperties
	f.find(notebookKind, p.Notebook.name(), &job)
	f.find(sparkJobKind, p.SparkJob.name(), &job)
	own := job.SessionProperties
	if p.SparkJob.name() != "" {
		own = job.JobProperties
	}
	executor := cmp.Or(tariff.SparkNodeCores(p.ExecutorSize.text), own.ExecutorCores.count())
	driver := cmp.Or(tariff.SparkNodeCores(p.DriverSize.text), own.DriverCores.count(), executor)
	executors := cmp.Or(leastExecutors(p.Conf), p.NumExecutors.count(), leastExecutors(own.Conf),
		own.NumExecutors.count(), 2)
	a.Cores = min(maxCount, driver+cmp.Or(executor, tariff.SparkNodeCores("small"))*executors)
	if driver == 0 { // no size is given, so the nodes are the smallest
		a.Cores += tariff.SparkNodeCores("small")
		if a.Cores <= tariff.MinSparkCores {
			a.Cores = 0
		}
	}

	a.Pool = strings.ToLower(cmp.Or(p.SparkPool.name(), p.TargetBigDataPool.name(), job.BigDataPool.name(),
		job.TargetBigDataPool.name()))
	var pool struct {
		AutoPause struct{ Enabled, DelayInMinutes loose }
	}
	f.find(poolKind, a.Pool, &pool)
	a.SparkTTL = cmp.Or(time.Duration(pool.AutoPause.DelayInMinutes.count())*time.Minute, tariff.SparkIdle)
	if pool.AutoPause.Enabled.is("false") {
		f.leaveOut(Unpriced{Kind: "Spark pool", Name: a.Pool,
			Reason: "it never pauses, so it idles for longer than is priced: turn on its automatic pause"})
	}
}

// leastExecutors is 0 unless the number of executors is dynamic.
func leastExecutors(conf arguments) int {
	if !conf["spark.dynamicAllocation.enabled"].is("true") {
		return 0
	}
	return conf["spark.dynamicAllocation.minExecutors"].count()
}
