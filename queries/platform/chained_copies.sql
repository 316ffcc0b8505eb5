-- The copies that follow another copy of the same pipeline run with the same number of rows, and how often.
-- Matching by rows keeps the pairs of a parallel loop apart. Runs that copied nothing prove nothing.
with copies as (
    select *, lag((lower(activity), activity, sink, ended)) over (
        partition by resource, lower(pipeline), pipeline_run_id, row_count order by started, id) as earlier
    from ({{activityRuns .}})
    where cast(started as date) between {{date .First}} and {{date .Last}}
        and status = 'succeeded' and pipeline_run_id <> '' and coalesce(row_count, 1) > 0
        and (lower(type) = 'copy' or billed_as = 'copy' or dius is not null)
)
select resource, lower(pipeline), lower(activity), lower(type), max(earlier[2]), max(earlier[3]), count(*)
from copies
where earlier[1] <> lower(activity) and earlier[4] <= started
group by 1, 2, 3, 4, earlier[1]
order by 1, 2, 3, 4, 5
