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
    strftime(started, '%Y-%m'), resource, lower(pipeline), lower(activity), lower(type),
    count(*), count(distinct hash(pipeline_run_id)) filter (where pipeline_run_id <> ''),
    avg(seconds), round(avg(exact), 6), round(avg(rounded), 6),
    coalesce(round(weighted_avg(coalesce(dius, cores), rounded), 6), 0)
from timed
group by 1, 2, 3, 4, 5
order by count(*) desc, 1, 2, 3, 4, 5
