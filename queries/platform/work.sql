-- What each activity did on each day. A run that crosses midnight counts on its first day, and its time and billed
-- quantity are split between the days. .By adds a group: the caller, the trigger or the table.
with grouped as (
    select *,
        {{- if eq .By "caller"}} caller
        {{- else if eq .By "trigger"}} trigger_name
        {{- else if eq .By "table"}}
        -- All of a pipeline run that touches one table is for that table.
        case when table_name = '' and pipeline_run_id <> '' and min(nullif(table_name, '')) over run = max(table_name) over run
            then max(table_name) over run else table_name end
        {{- else}} ''{{end}} as label
    from ({{activityRuns .Period}})
    {{- if eq .By "table"}}
    window run as (partition by resource, pipeline_run_id)
    {{- end}}
),
slices as (
    select
        *,
        case when seconds > 0 then
            ({{micros `least(ended, "day" + interval '1' day)`}} - {{micros `greatest(started, "day")`}}) / 1e6 / seconds
        else 1 end as part,
        greatest(1, ceil(coalesce(copy_seconds, seconds) / 60)) as minutes
    from ({{eachDay "select * from grouped"}})
    where cast("day" as date) between {{date .Period.First}} and {{date .Period.Last}}
)
-- Sums are decimal, so that they do not depend on the order of the rows, and text, since engines round to doubles differently.
select
    cast("day" as date), resource, lower(pipeline), lower(activity), lower(type), billed_as, runtime, tier, pool,
    billed_hours is not null, dius is not null, status = 'failed', false, label,
    count(*) filter (where started >= "day"),
    cast(sum(cast(seconds * part as decimal(38, 6))) as varchar),
    cast(sum(cast(least(coalesce(billed_hours, 0), 1e9) * part as decimal(38, 15))) as varchar),
    cast(sum(cast(least(coalesce(staged_hours, 0), 1e9) * part as decimal(38, 15))) as varchar),
    cast(sum(cast(least(minutes, 1e9) * part as decimal(38, 6))) as varchar),
    least(coalesce({{median "coalesce(dius, cores)"}}, 0), 1e6), max(pipeline)
from slices
where part > 0
group by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14

union all

-- Each pipeline run that has no caller may have been a trigger's firing, which is billed as one more activity run.
select "day", resource, pipeline, '', '', '', '', '', '', false, false, false, true, label, count(*), '0', '0', '0', '0', 0, ''
from (
    select resource, lower(pipeline) as pipeline, cast(min(started) as date) as "day",
        case when min(label) = max(label) then max(label) else '' end as label
    from grouped where pipeline_run_id <> '' and lower(caller) = lower(pipeline)
    group by resource, lower(pipeline), pipeline_run_id
)
where "day" between {{date .Period.First}} and {{date .Period.Last}}
group by 1, 2, 3, 14
order by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14
