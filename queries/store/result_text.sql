-- A user's query with every column as text, which no driver rounds.
select
{{- range $i, $json := .AsJSON}}{{if $i}},{{end}}
    cast({{if $json}}to_json(c{{$i}}){{else}}c{{$i}}{{end}} as varchar)
{{- end}}
from query({{text .Query}}) as result({{range $i, $_ := .AsJSON}}{{if $i}}, {{end}}c{{$i}}{{end}})
