-- The resources behind a workload or a pool, costliest first. With .Way, only those whose daily cost moved that way.
select resource, count(*) over () as total
from (
    select resource, sum(cost) as cost,
        sum(case when "date" < {{date .Split}} then cast(cost as double) else 0 end) / {{.DaysBefore}} as earlier,
        sum(case when "date" between {{date .Split}} and {{date .Until}} then cast(cost as double) else 0 end) / {{.DaysAfter}} as later
    from (
        select resource, {{eachCost}}
        from {{totals .Scope}}
        where charge_type = 'Usage' and resource <> ''
        {{- if .Churns}} and subscription = {{text .Subscription}} and {{include "events/place.sql" nil}} = {{text .Place}}{{end}}
    )
    group by resource
)
{{if .Way}}where {{.Way}} * (later - earlier) > greatest(earlier, later) / 10{{end}}
order by cost desc, resource
limit {{.Most}}
