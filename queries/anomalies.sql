-- The daily usage of each resource and meter that could hold an anomaly in the month, a row for each.
-- Series are ruled out and numbered first, so that few lines are read, and grouped by a number and not by long texts.
with series as (
    select *, row_number() over (order by subscription, resource, name) as id
    from (
        select subscription, resource, name,
            max(case when "month" = {{date .Month.First}} then meter_id || chr(31) || service || chr(31) || subcategory || chr(31) || meter end) as spelling
        from ({{include "anomalies_usage.sql" .}})
        group by subscription, resource, name
        having sum(case when "month" = {{date .Month.First}} then cost end) >= {{.Floor}} and greatest(
            {{- range .Period.Months}}sum(case when "month" = {{date .First}} then peak else 0 end), {{end}}0) >= {{.Floor}}
    )
),
days as (
    select id, date_diff('day', {{date .Period.First}}, "date") as "day", cast(sum(cost) as double) as cost
    from (
        select id, {{eachCost}}
        from ({{include "anomalies_usage.sql" .}}) as used
        join series using (subscription, resource, name)
    )
    group by id, "date"
)
select subscription, resource, spelling, costs
from series join (
    select id, {{joined `cast("day" as varchar) || ':' || cast(cost as varchar)`}} as costs
    from days
    group by id
    having max(cost) >= {{.Floor}}
) as kept using (id)
