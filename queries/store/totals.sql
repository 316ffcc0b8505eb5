-- A row per series and month.
select
    *,
    case when lines = bit_count(days) then greatest(list_max(costs), 0)
        else coalesce(list_sum(list_filter(costs, lambda c: c > 0)), 0)
    end as peak
from ({{include "store/attributed.sql" .}})
