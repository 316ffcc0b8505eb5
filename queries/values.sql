-- What people call the values of a dimension, most cost first.
select name
from (select {{.Name (index .By 0)}} as name, cost from {{totals .Scope}})
group by name
order by sum(cost) desc, name
limit 50000
