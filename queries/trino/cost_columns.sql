{{/* The columns of the costs view, given those that the table lacks because an earlier spend made it. */ -}}
{{$lacking := .}}
{{- range $i, $c := columns}}{{if $i}}, {{end}}
    {{- range $lacking}}{{if eq .Name $c.Name}}cast(null as {{type .}}) as {{end}}{{end}}{{.Name}}
{{- end}}
