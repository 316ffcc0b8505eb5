{{/* A line's tags, in which each key that has aliases holds the value that questions give it. The data is a Scope. */ -}}
{{if .TagAliases}}map_concat(tags
{{- range $key, $_ := .TagAliases}}{{$value := $.Value (tagDimension $key)}},
    case when {{$value}} <> '' then map(array[{{text $key}}], array[{{$value}}])
        else cast(map() as map(varchar, varchar)) end
{{- end}}){{else}}tags{{end -}}
