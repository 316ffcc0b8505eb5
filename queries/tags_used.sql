-- For each of some tags, whether any line has it.
select {{range $i, $tag := .By}}{{if $i}}, {{end}}count(nullif({{$.Value $tag}}, '')) > 0{{end}}
from {{totals .Scope}}
