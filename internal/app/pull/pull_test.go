package pull_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"spend/internal/app/pull"
	"spend/internal/azure"
	"spend/internal/bill"
	kit "spend/internal/testkit"
)

const (
	subA    = "/subscriptions/" + kit.SubscriptionA
	subB    = "/subscriptions/" + kit.SubscriptionB
	details = "/providers/Microsoft.CostManagement/generateCostDetailsReport"
	usage   = "/providers/Microsoft.Consumption/usageDetails"
)

func TestAMonthCountsOnceAndOutlivesBadAnswers(t *testing.T) {
	s := newStandIn(t)
	part := kit.CSV(kit.EA, kit.Daily("2022-04", kit.Line{}))
	report := func(blob string, size int) http.HandlerFunc {
		link := fmt.Sprintf(`{"blobLink": "%s/%s?sig=hush", "byteCount": %d}`, s.otherURL, blob, size)
		return answer(200, `{"status": "Completed", "manifest": {"blobCount": 2, "blobs": [%s, %[1]s]}}`, link)
	}
	var result http.HandlerFunc
	var throttled time.Time
	s.other.Handle("GET /part", answer(200, "%s", part))
	s.arm.HandleFunc("GET /result", func(w http.ResponseWriter, r *http.Request) { result(w, r) })
	s.arm.HandleFunc("POST "+subA+details, func(w http.ResponseWriter, r *http.Request) {
		s.wantSaid(sent(r), "ActualCost", "start:2022-04-01", "end:2022-04-30")
		if throttled.IsZero() {
			throttled = time.Now()
			w.Header().Set("x-ms-ratelimit-microsoft.costmanagement-qpu-retry-after", "2")
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		if time.Since(throttled) < 2*time.Second {
			t.Error("asked again before the longest wait was over")
		}
		w.Header().Set("Location", s.armURL+"/result")
		w.Header().Set("Retry-After-Ms", "1")
		w.WriteHeader(http.StatusAccepted)
	})
	job := pull.Job{Scopes: []azure.Scope{subA, subA}, Month: kit.Month("2022-04"), Basis: bill.Actual}
	result = report("part", len(part))
	s.pull("2022-05-02", job)
	s.wantCost(bill.Actual, "60")

	for want, bad := range map[string]http.HandlerFunc{
		"failed in Azure (busy)": answer(200, `{"status": "Failed", "error": {"message": "busy"}}`),
		"has no lines":           answer(200, `{"status": "NoDataFound"}`),
		"loaded earlier stays":   answer(204, ""),
		"not the JSON":           answer(200, "<html>"),
		"cut off":                report("part", len(part)+1),
		"may have expired":       report("gone", 1),
		"points away": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", s.otherURL+"/result")
			w.Header().Set("Retry-After-Ms", "1")
			w.WriteHeader(http.StatusAccepted)
		},
		"a wait of 1h": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("x-ms-ratelimit-microsoft.consumption-retry-after", "3600")
			w.WriteHeader(http.StatusTooManyRequests)
		},
	} {
		result = bad
		got := s.pull("2022-05-03", job)
		s.wantSaid(got, want)
		s.wantCost(bill.Actual, "60")
		if strings.Contains(fmt.Sprint(got), "hush") {
			t.Errorf("a signature shows in %v", got)
		}
	}

	result = report("part", len(part))
	for _, night := range []struct {
		today   string
		reports int
	}{{"2022-05-05", 1}, {"2022-05-06", 1}, {"2022-05-07", 0}} {
		if s.pull(night.today, job); s.asked(details) != night.reports {
			t.Errorf("on %s it asked %v", night.today, s.paths)
		}
		s.wantCost(bill.Actual, "60")
	}
}

func TestEachSubscriptionIsPulledAsItsOfferAllows(t *testing.T) {
	s := newStandIn(t)
	const sponsored, disabled = "cccccccc-0000-4000-8000-000000000003", "dddddddd-0000-4000-8000-000000000004"
	const two = `[{"subscriptionId": %q, "state": %q}, {"subscriptionId": %q, "state": %q}]`
	s.arm.Handle("GET /subscriptions", answer(200, `{"value": `+two+`, "nextLink": "%s/more"}`,
		disabled, "Disabled", kit.SubscriptionB, "Enabled", s.armURL))
	s.arm.Handle("GET /more", answer(200, `{"value": `+two+`}`, sponsored, "Enabled", kit.SubscriptionA, "PastDue"))
	offer := answer(422, `{"error": {"message": "offer type: WebDirect is not supported"}}`)
	s.arm.Handle(subA+details, offer)
	s.arm.Handle("/subscriptions/"+sponsored+"/", offer)
	s.arm.Handle(subB+details, answer(403, `{"error": {"message": "No."}}`))
	s.arm.Handle(subA+usage, answer(200, `{"nextLink": "%s/usage?$filter=a b", "value": [{"tags": {"team": "data"},
		"properties": {"date": "2022-04-01T00:00:00Z", "cost": 3.4e-05, "quantity": 1, "billingCurrency": "USD",
		"subscriptionId": %q, "meterDetails": {"meterName": "Hot LRS"}}}]}`, s.armURL, kit.SubscriptionA))
	day := "2022-04-30"
	s.arm.HandleFunc("/usage", func(w http.ResponseWriter, r *http.Request) {
		answer(200, `{"value": [{"tags": null, "properties": {"date": "%sT00:00:00Z", "quantity": 1,
			"costInBillingCurrency": 12345678.123456789, "billingCurrencyCode": "USD", "subscriptionGuid": %q}}]}`,
			day, kit.SubscriptionA)(w, r)
	})
	job := pull.Job{Month: kit.Month("2022-04")}
	got := s.pull("2022-05-06", job)
	s.wantCost(bill.Actual, "12345678.123490789")
	s.wantCost(bill.Amortized, "0")
	s.wantSaid(got.Warnings, disabled+") is left out")
	s.wantSaid(got.Refused, "Cost Management Reader", "neither of Azure's cost APIs")
	if len(got.Refused) != 2 || got.Failed() {
		t.Errorf("want two refusals and the rest loaded: %v", got)
	}

	job.Scopes = []azure.Scope{subA}
	if s.pull("2022-05-07", job); len(s.paths) > 0 {
		t.Errorf("a settled month was asked for: %v", s.paths)
	}
	job.Again, day = true, "2022-05-01"
	s.wantSaid(s.pull("2022-05-07", job).Refused, "ignored the dates")
	s.wantCost(bill.Actual, "12345678.123490789")
}

func TestAWorkspacesHistoryGoesOnWhereItEnded(t *testing.T) {
	s := newStandIn(t)
	id := kit.Resource("Microsoft.Synapse/workspaces", "syn")
	s.arm.Handle("GET "+id, answer(200, `{"properties": {"connectivityEndpoints": {"dev": %q}}}`, s.otherURL))
	const run = `{"runId": %q, "pipelineName": "load orders", "status": %q, "runStart": "2022-05-02T01:00:00Z",
		"lastUpdated": "2022-05-02T02:00:00Z", "invokedBy": {"name": "daily", "invokedByType": "ScheduleTrigger"}}`
	second, since := "InProgress", ""
	s.other.HandleFunc("POST /queryPipelineRuns", func(w http.ResponseWriter, r *http.Request) {
		s.wantSaid(r.Header.Get("Authorization"), "https://dev.azuresynapse.net/.default")
		if body := sent(r); body["continuationToken"] == nil {
			since = fmt.Sprint(body["lastUpdatedAfter"])
			answer(200, `{"value": [`+run+`], "continuationToken": "next"}`, "one", "Succeeded")(w, r)
		} else {
			answer(200, `{"value": [`+run+`]}`, "two", second)(w, r)
		}
	})
	s.other.HandleFunc("POST /pipelines/{name}/pipelineruns/{run}/queryActivityruns",
		func(w http.ResponseWriter, r *http.Request) {
			answer(200, `{"value": [{"activityRunId": "%s-1", "pipelineRunId": %[1]q, "pipelineName": %q,
				"activityName": "copy", "activityType": "Copy", "status": %q,
				"activityRunStart": "2022-05-02T01:00:00Z", "activityRunEnd": "2022-05-02T02:00:00Z"}]}`,
				r.PathValue("run"), r.PathValue("name"),
				map[string]string{"one": "Succeeded", "two": second}[r.PathValue("run")])(w, r)
		})
	s.other.Handle("GET /monitoring/workloadTypes/spark/Applications", answer(200, `{"sparkJobs": [{"compute": "big",
		"livyId": "7", "sparkApplicationId": "app_7", "submitTime": "2022-05-02T05:00:00Z", "endTime": "2022-05-02T06:00:00Z"}]}`))
	s.other.Handle("GET /livyApi/versions/2020-12-01/sparkPools/big/batches", answer(200, `{"total": 1, "sessions": [{
		"id": 7, "appId": "app_7", "sparkPoolName": "big",
		"schedulerInfo": {"submittedAt": "2022-05-02T05:00:00Z", "endedAt": "2022-05-02T06:00:00Z"}}]}`))
	job := pull.Job{Scopes: []azure.Scope{azure.Scope(id)}}
	for _, night := range []struct {
		today, second, since string
		lookedInto, runs     int
	}{
		{"2022-05-02", "InProgress", "2022-03-17T23", 2, 2},
		{"2022-05-03", "Succeeded", "2022-05-01T23", 1, 3},
	} {
		second = night.second
		got := s.pull(night.today, job)
		s.wantSaid(since, night.since)
		if len(got.Refused) > 0 || got.History.Runs != night.runs || s.asked("queryActivityruns") != night.lookedInto {
			t.Errorf("%s: %+v after %v", night.today, got, s.paths)
		}
	}
	s.wantSaid(s.pull("2022-07-01", job).Warnings, "until 2022-05-17 are lost")
}
