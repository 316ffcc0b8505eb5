{{/* The columns that identify a row and a meter within it, for both a select list and a group by. */ -}}
{{range .By}}{{$.Value .}}, {{$.Name .}}, {{end}}meter_id, service, subcategory, meter
{{- /* no line end, so that a comma can follow */ -}}
