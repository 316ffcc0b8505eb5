{{/* The columns of the activity_runs view, in the order of store/activity_runs.sql. */ -}}
id, resource, pipeline, pipeline_run_id, activity, type, status, started, ended, seconds,
runtime, billed_as, billed_hours, staged_hours, source, sink, dius, row_count, bytes, copy_seconds, queue_seconds,
tier, cores, startup_seconds, sink_seconds, sink_partitions, pool,
caller, trigger_name, table_name, replaces_table, timed_out
