-- When each activity of some pipelines was busy. Runs with a pause of up to .Pause seconds between them are one span.
with runs as (
    select
        resource, lower(pipeline) as pipeline, lower(activity) as activity, lower(type) as type, id, started, ended,
        max(ended) over (partition by resource, lower(pipeline), lower(activity), lower(type) order by started, id
                         rows between unbounded preceding and 1 preceding) as busy_until
    from ({{activityRuns .Period}})
    where cast(started as date) between {{date .Period.First}} and {{date .Period.Last}} and lower(pipeline) in ({{texts .Pipelines}})
),
numbered as (
    select *, count(case when started > busy_until + interval '{{.Pause}}' second then 1 end) over (
        partition by resource, pipeline, activity, type order by started, id) as span
    from runs
)
select resource, pipeline, activity, type, min(started), max(ended)
from numbered
group by 1, 2, 3, 4, span
order by 1, 2, 3, 4, 5
