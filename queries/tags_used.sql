-- For one line that has any of some tags, the position of the first that it has.
select place
from (select case{{range $i, $tag := .By}} when {{$.Value $tag}} <> '' then {{$i}}{{end}} end as place from {{totals .Scope}})
where place is not null
limit 1
