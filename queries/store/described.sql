-- A relation of series with its details in their own types, and all that spend works out.
select * replace ({{range $i, $c := details}}{{if $i}}, {{end}}nullif({{.Name}}, '')::{{type .}} as {{.Name}}{{end}})
from ({{include "store/attributed.sql" .}})
