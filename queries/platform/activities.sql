-- How each activity ran in a period. Sizes and times are those of its successful runs; 0 stands for not reported.
with runs as (
    select *, status = 'succeeded' as ok from ({{activityRuns .}})
    where cast(started as date) between {{date .First}} and {{date .Last}}
)
select
    resource, lower(pipeline), lower(activity), lower(type),
    max_by(pipeline, (started, pipeline)), max_by(activity, (started, activity)), max(type), max(billed_as), max(runtime), max(source), max(sink),
    count(*), count_if(status = 'failed'), count(distinct hash(pipeline_run_id)) filter (where pipeline_run_id <> ''),
    min(started), max(started),
    coalesce(median(seconds) filter (where ok), median(seconds)),
    coalesce(median(copy_seconds) filter (where ok), 0),
    coalesce(median(queue_seconds) filter (where ok), 0),
    coalesce(count_if(coalesce(copy_seconds, seconds) <= 60), 0),
    coalesce(median(dius), 0),
    coalesce(median(cores), 0),
    coalesce(median(billed_hours), 0),
    count(row_count) filter (where ok),
    coalesce(count_if(ok and coalesce(row_count, bytes) = 0), 0),
    coalesce(quantile_disc(row_count, 0.1) filter (where ok), 0),
    coalesce(quantile_disc(row_count, 0.9) filter (where ok), 0),
    count(bytes) filter (where ok),
    coalesce(quantile_disc(bytes, 0.1) filter (where ok), 0),
    coalesce(quantile_disc(bytes, 0.9) filter (where ok), 0),
    coalesce(median(startup_seconds) filter (where ok), 0),
    coalesce(median(sink_seconds) filter (where ok), 0),
    coalesce(median(sink_partitions) filter (where ok), 0)
from runs
group by 1, 2, 3, 4
order by count(*) desc, 1, 2, 3, 4
