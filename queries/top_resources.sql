-- The cost of the meters that drive a change, by resource.
select {{include "group_columns.sql" .}}, resource, max(pipeline) <> '',
    charge_type <> 'Usage' and charge_type not like 'Unused%', cast(sum(cost) as varchar)
from {{totals .Scope}}
group by {{include "group_columns.sql" .}}, resource, charge_type
