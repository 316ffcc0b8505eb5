{{/* The columns that identify a row and a meter within it, for both a select list and a group by. */ -}}
{{range $i, $by := .By}}{{if $i}}, {{end}}{{$.Value $by}}, {{$.Name $by}}{{end}}
{{- if .ByMeter}}, meter_id, service, subcategory, meter{{end}}
{{- /* no line end, so that a comma can follow */ -}}
