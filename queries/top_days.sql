-- The cost of the meters that drive a change, by day.
select {{include "group_columns.sql" .}}, "date",
    charge_type <> 'Usage' and charge_type not like 'Unused%', cast(sum(cost) as varchar)
from {{lines .Scope}}
group by {{include "group_columns.sql" .}}, "date", charge_type
