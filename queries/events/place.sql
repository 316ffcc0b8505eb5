{{/* A resource group without the random or numbered end that a short-lived one has. */ -}}
regexp_extract(resource_group, '^(.*?)([0-9a-f]{8}|[0-9]{3}|$)', 1)
{{- /* no line end */ -}}
