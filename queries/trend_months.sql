-- Cost by row, meter and month.
select {{include "group_columns.sql" .}}, "month", cast(sum(cost) as varchar)
from {{totals .Scope}}
group by {{include "group_columns.sql" .}}, "month"
