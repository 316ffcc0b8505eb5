{{/* cost_columns.sql for a user's query, whose tags follow the client's aliases. */ -}}
{{$view := .}}
{{- range $i, $c := columns}}{{if $i}}, {{end}}
    {{- if and (eq (print .Name) "tags") $view.Scope.TagAliases}}{{include "aliased_tags.sql" $view.Scope}} as {{end}}
    {{- range $view.Lacking}}{{if eq .Name $c.Name}}cast(null as {{type .}}) as {{end}}{{end}}{{.Name}}
{{- end}}
