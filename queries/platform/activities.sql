-- How each activity ran in a period. Sizes and times are those of its successful runs; 0 stands for not reported.
with runs as (
    select *, status = 'succeeded' as ok from ({{activityRuns .}})
    where cast(started as date) between {{date .First}} and {{date .Last}} and pipeline <> ''
)
select
    resource, lower(pipeline), lower(activity), lower(type),
    max_by(pipeline, (started, pipeline)), max_by(activity, (started, activity)), max(type), max(billed_as), max(runtime), max(source), max(sink),
    count(*), count_if(status = 'failed'), {{countDistinct "pipeline_run_id"}} filter (where pipeline_run_id <> ''),
    min(started), max(started),
    coalesce({{median "case when ok then seconds end"}}, {{median "seconds"}}),
    coalesce({{median "case when ok then copy_seconds end"}}, 0),
    coalesce({{median "case when ok then queue_seconds end"}}, 0),
    coalesce(count_if(coalesce(copy_seconds, seconds) <= 60), 0),
    coalesce({{median "dius"}}, 0),
    coalesce({{median "cores"}}, 0),
    coalesce({{median "billed_hours"}}, 0),
    count(row_count) filter (where ok),
    coalesce(count_if(ok and coalesce(row_count, bytes) = 0), 0),
    coalesce({{quantile "case when ok then row_count end" 0.1}}, 0),
    coalesce({{quantile "case when ok then row_count end" 0.9}}, 0),
    count(bytes) filter (where ok),
    coalesce({{quantile "case when ok then bytes end" 0.1}}, 0),
    coalesce({{quantile "case when ok then bytes end" 0.9}}, 0),
    coalesce({{median "case when ok then startup_seconds end"}}, 0),
    coalesce({{median "case when ok then sink_seconds end"}}, 0),
    coalesce({{median "case when ok then sink_partitions end"}}, 0),
    coalesce(count_if(replaces_table), 0), coalesce(count_if(timed_out), 0),
    coalesce(round(sum(case when timed_out then seconds end)), 0),
    coalesce(round(sum(case when status = 'failed' then seconds end)), 0),
    coalesce(max(case when ok then seconds end), 0)
from runs
group by 1, 2, 3, 4
order by count(*) desc, 1, 2, 3, 4
