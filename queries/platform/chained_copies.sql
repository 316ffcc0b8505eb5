-- The copies that follow another copy of the same pipeline run with the same number of rows, and how often.
-- Matching by rows keeps the pairs of a parallel loop apart. Runs that copied nothing prove nothing.
with copies as (
    select *, lag(activity) over alike as earlier, lag(sink) over alike as earlier_sink, lag(ended) over alike as earlier_end
    from ({{activityRuns .}})
    where cast(started as date) between {{date .First}} and {{date .Last}}
        and status = 'succeeded' and pipeline_run_id <> '' and coalesce(row_count, 1) > 0
        and (lower(type) = 'copy' or billed_as = 'copy' or dius is not null)
    window alike as (partition by resource, lower(pipeline), pipeline_run_id, row_count order by started, id)
)
select resource, lower(pipeline), lower(activity), lower(type), max(earlier), max(earlier_sink), count(*)
from copies
where lower(earlier) <> lower(activity) and earlier_end <= started
group by 1, 2, 3, 4, lower(earlier)
order by 1, 2, 3, 4, 5
