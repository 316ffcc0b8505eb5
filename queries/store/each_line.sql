-- A row per line of a relation of series, which keeps the series' other columns.
-- Details are picked by position, because DuckDB reads a list that is unnested even when nothing uses it.
select
    * replace ({{include "store/as_json.sql" "coalesce(additional_infos[position], additional_info)"}} as additional_info),
    list_costs[position] as list_cost
from (
    select
        * exclude (cost, quantity, dates, costs, quantities), dates[1] as first_date,
        unnest(dates) as date, unnest(costs) as cost, unnest(quantities) as quantity,
        generate_subscripts(dates, 1) as position
    from ({{include "store/attributed.sql" .}})
)
