-- A row per finished activity run: the columns of the activity_runs view. Times are UTC.
select
    id, resource, pipeline, pipeline_run_id, activity, type, status, started, ended,
    (epoch_us(ended) - epoch_us(started)) / 1e6 as seconds,
    runtime, billed_as, billed_hours, staged_hours, source, sink, dius, row_count, bytes, copy_seconds, queue_seconds,
    tier, coalesce(listed_cores, cores) as cores, startup_seconds, sink_seconds, sink_partitions,
    coalesce(listed_pool, pool) as pool, coalesce(caller, pipeline) as caller, coalesce(trigger_name, '') as trigger_name,
    coalesce(table_name, '') as table_name, coalesce(replaces_table, false) as replaces_table,
    coalesce(timed_out, false) as timed_out
from (
{{- if .}}
    select * from {{parquet .}} where counted
{{- else}}
    select
        '' as id, '' as resource, '' as pipeline, '' as pipeline_run_id, '' as activity, '' as type, '' as status,
        null::timestamp as started, null::timestamp as ended, '' as runtime, '' as source, '' as sink, '' as pool,
        '' as billed_as, '' as tier,
        0e0 as billed_hours, 0e0 as staged_hours, 0e0 as dius, 0e0 as row_count, 0e0 as bytes, 0e0 as copy_seconds,
        0e0 as queue_seconds, 0e0 as cores, 0e0 as startup_seconds, 0e0 as sink_seconds, 0e0 as sink_partitions
    where false
{{- end}}
    union all by name {{include "store/history_later_columns.sql" nil}}
)
