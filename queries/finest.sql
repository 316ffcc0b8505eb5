-- For each month, one of its tag keys, and whether any line has each of some dimensions.
select
    "month", coalesce(min(case when cardinality(tags) > 0 then map_keys(tags)[1] end), '')
    {{- range .By}}, count(nullif({{$.Value .}}, '')) > 0{{end}}
from {{totals .Scope}}
group by "month"
