package history

import (
	"cmp"
	"fmt"
	"strings"

	"spend/internal/bill"
)

// sparkField knows the keys of Synapse's two listings of Spark applications: the monitoring API's and Livy's.
func sparkField(name string) field {
	switch name {
	case "livyid":
		return session
	case "sparkapplicationid", "appid":
		return application
	case "compute", "sparkpoolname":
		return pool
	case "submittime":
		return submitted
	case "endtime":
		return ended
	case "livyinfo":
		return livy
	case "schedulerinfo", "scheduler":
		return scheduler
	}
	return none
}

// sparkConf is the part of Spark's settings that sizes an application.
type sparkConf struct {
	Dynamic any    `json:"spark.dynamicAllocation.enabled"`
	Most    number `json:"spark.dynamicAllocation.maxExecutors"`
}

// cores gives the most vCores that an application can hold, or nil if that is not known.
func (c sparkConf) cores(driver, executor float64, executors number) *float64 {
	if strings.EqualFold(fmt.Sprint(c.Dynamic), "true") {
		executors = c.Most
	}
	if executor == 0 || executors.value == nil {
		return nil
	}
	return new(cmp.Or(driver, executor) + executor**executors.value)
}

// takeApplication hands on a Spark application that has ended.
func (r *reader) takeApplication(rec *record) error {
	var times struct{ SubmittedAt, ScheduledAt, EndedAt string }
	var info struct {
		NotStartedAt, SuccessAt, DeadAt, KilledAt, ErrorAt string
		JobCreationRequest                                 struct {
			DriverCores, ExecutorCores, NumExecutors, ExecutorCount number
			Conf                                                    sparkConf
		}
	}
	decode(rec[scheduler], &times)
	decode(rec[livy], &info)
	rec[start] = cmp.Or(times.ScheduledAt, times.SubmittedAt, rec[submitted], info.NotStartedAt)
	rec[end] = cmp.Or(times.EndedAt, rec[ended], info.SuccessAt, info.DeadAt, info.KilledAt, info.ErrorAt)
	r.activities++
	if never(rec[start]) || never(rec[end]) {
		return nil
	}
	asked := info.JobCreationRequest
	run := bill.ActivityRun{
		Record: bill.SparkRecord, Type: bill.SparkApplication, Resource: r.ownerOf(rec), Status: bill.Succeeded,
		Pool: strings.ToLower(plainName.FindString(rec[pool])), Session: plainName.FindString(rec[session]),
		Cores: asked.Conf.cores(asked.DriverCores.or(0), asked.ExecutorCores.or(0),
			cmp.Or(asked.NumExecutors, asked.ExecutorCount)),
	}
	if err := r.time(&run, rec); err != nil {
		return r.locate(err)
	}
	run.ID = fmt.Sprint("spark ", run.Pool, " ", run.Session, " ",
		cmp.Or(plainName.FindString(rec[application]), bill.DayOf(run.Start).String()))
	r.summary.Runs++
	return r.keep(&run)
}
