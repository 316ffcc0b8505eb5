-- The daily usage of each resource and meter that could hold an anomaly in the month, a row for each.
-- Series are numbered first, so that millions of lines are grouped by a number and not by long texts.
with series as (
    select *, row_number() over (order by subscription, resource, name) as id
    from (
        select subscription, resource, name,
            max(meter_id || chr(31) || service || chr(31) || subcategory || chr(31) || meter) as spelling
        from ({{include "anomalies_usage.sql" .Month}})
        group by subscription, resource, name
        having sum(cost) >= {{.Floor}}
    )
),
days as (
    select id, date_diff('day', {{date .Window.Period.First}}, "date") as "day", cast(sum(cost) as double) as cost
    from ({{include "anomalies_usage.sql" .Window}}) as used
    join series using (subscription, resource, name)
    group by id, "date"
)
select subscription, resource, spelling, costs
from series join (
    select id, {{joined `cast("day" as varchar) || ':' || cast(cost as varchar)`}} as costs
    from days
    group by id
    having max(cost) >= {{.Floor}}
) as kept using (id)
