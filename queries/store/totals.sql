-- A row per series and month.
select
    * replace ({{include "store/as_json.sql" "coalesce(additional_infos[-1], additional_info)"}} as additional_info),
    list_sum(list_costs) as list_cost,
    case when lines = bit_count(days) then greatest(list_max(costs), 0)
        else coalesce(list_sum(list_filter(costs, lambda c: c > 0)), 0)
    end as peak
from ({{include "store/attributed.sql" .}})
