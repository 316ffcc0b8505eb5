-- How each pipeline ran in a period, where the history tells its runs apart. A run lasts from its first activity to its last.
with runs as (
    select resource, lower(pipeline) as pipeline, min(started) as started, max(ended) as ended, bool_or(status = 'failed') as failed
    from ({{activityRuns .}})
    where pipeline_run_id <> ''
    group by resource, lower(pipeline), pipeline_run_id
),
timed as (
    select
        *,
        ({{micros "ended"}} - {{micros "started"}}) / 1e6 as seconds,
        ({{micros "started"}} - lag({{micros "started"}}) over (partition by resource, pipeline order by started)) / 1e6 as since_last
    from runs
    where cast(started as date) between {{date .First}} and {{date .Last}}
)
select
    resource, pipeline, count(*), count_if(failed),
    coalesce({{median "case when not failed then seconds end"}}, {{median "seconds"}}),
    coalesce({{median "since_last"}}, 0)
from timed
group by 1, 2
order by count(*) desc, 1, 2
