{{/* What a user's query reads, as the start of a with clause. For one client they have the columns of a store's
views; for more, client too. "With recursive" needs the columns named. */ -}}
{{- $client := ", client"}}{{if eq (len .Clients) 1}}{{$client = ""}}{{end}}
{{- $costs := print (names columns) $client}}
{{- $values := print (include "trino/user_columns.sql" .) $client}}
{{- if .Scope.Teams.Rules}}{{$costs = print $costs ", team"}}{{$values = print $values ", " (.Scope.Value "team")}}{{end}}
{{- $runs := print (include "trino/run_columns.sql" nil) $client}}
{{- $chosen := "true"}}{{with .Clients}}{{$chosen = printf "client in (%s)" (texts .)}}{{end -}}
costs ({{$costs}}) as (select {{$values}} from "{{.Schema}}".lines where basis = 'actual' and {{$chosen}}),
amortized_costs ({{$costs}}) as (select {{$values}} from "{{.Schema}}".lines where basis = 'amortized' and {{$chosen}}),
activity_runs ({{$runs}}) as (select {{include "trino/run_values.sql" .WideRuns}}{{$client}} from "{{.Schema}}".activity_runs where {{$chosen}})
