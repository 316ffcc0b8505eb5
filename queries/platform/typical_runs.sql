-- The mean run of each activity in each month. Failed runs count, since they bill too.
-- Azure's own billed quantity, over the DIUs or vCores that it was multiplied by, is the surest billed time.
with sized as (
    select *, case when runtime = 'self-hosted' or billed_as in ('pipeline', 'external') then 1 else nullif(coalesce(dius, cores), 0) end as size
    from ({{activityRuns .}})
),
timed as (
    select
        *,
        coalesce(billed_hours * 3600 / size, seconds) as exact,
        coalesce(billed_hours * 3600 / size, 60 * greatest(1, ceil(coalesce(copy_seconds, seconds) / 60))) as rounded
    from sized
)
select
    substr(cast(cast(started as date) as varchar), 1, 7), resource, lower(pipeline), lower(activity), lower(type),
    count(*), {{countDistinct "pipeline_run_id"}} filter (where pipeline_run_id <> ''),
    round(avg(seconds), 6), round(avg(exact), 6), round(avg(rounded), 6),
    coalesce(round(sum(coalesce(dius, cores) * rounded) / nullif(sum(rounded) filter (where coalesce(dius, cores) is not null), 0), 6), 0)
from timed
group by 1, 2, 3, 4, 5
order by count(*) desc, 1, 2, 3, 4, 5
