-- What each activity did on each day. A run that crosses midnight counts on its first day, and its time and billed
-- quantity are split between the days.
with slices as (
    select
        *,
        case when seconds > 0 then
            ({{micros `least(ended, "day" + interval '1' day)`}} - {{micros `greatest(started, "day")`}}) / 1e6 / seconds
        else 1 end as part,
        greatest(1, ceil(coalesce(copy_seconds, seconds) / 60)) as minutes
    from ({{eachDay (activityRuns .)}})
    where cast("day" as date) between {{date .First}} and {{date .Last}}
)
-- Sums are decimal, so that they do not depend on the order of the rows, and text, since engines round to doubles differently.
select
    cast("day" as date), resource, lower(pipeline), lower(activity), lower(type), billed_as, runtime, tier, pool,
    billed_hours is not null, dius is not null, status = 'failed', false,
    count(*) filter (where started >= "day"),
    cast(sum(cast(seconds * part as decimal(38, 6))) as varchar),
    cast(sum(cast(least(coalesce(billed_hours, 0), 1e9) * part as decimal(38, 15))) as varchar),
    cast(sum(cast(least(coalesce(staged_hours, 0), 1e9) * part as decimal(38, 15))) as varchar),
    cast(sum(cast(least(minutes, 1e9) * part as decimal(38, 6))) as varchar),
    least(coalesce({{median "coalesce(dius, cores)"}}, 0), 1e6), max(pipeline)
from slices
where part > 0
group by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12

union all

-- Each pipeline run may have been a trigger's firing, which is billed as one more activity run.
select "day", resource, pipeline, '', '', '', '', '', '', false, false, false, true, count(*), '0', '0', '0', '0', 0, ''
from (
    select resource, lower(pipeline) as pipeline, cast(min(started) as date) as "day"
    from ({{activityRuns .}}) where pipeline_run_id <> '' group by resource, lower(pipeline), pipeline_run_id
)
where "day" between {{date .First}} and {{date .Last}}
group by 1, 2, 3
order by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13
