-- Cost by row, meter and day.
select {{include "group_columns.sql" .}}, "date", cast(sum(cost) as varchar)
from {{lines .Scope}}
group by {{include "group_columns.sql" .}}, "date"
