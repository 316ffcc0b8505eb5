{{/* The values of trino/run_columns.sql. An earlier spend's files give null for the later columns, and its table lacks them. */ -}}
id, resource, pipeline, pipeline_run_id, activity, type, status, started, ended, seconds,
runtime, billed_as, billed_hours, staged_hours, source, sink, dius, row_count, bytes, copy_seconds, queue_seconds,
tier, cores, startup_seconds, sink_seconds, sink_partitions, pool,
{{if . -}}
coalesce(caller, pipeline) as caller, coalesce(trigger_name, '') as trigger_name, coalesce(table_name, '') as table_name,
coalesce(replaces_table, false) as replaces_table, coalesce(timed_out, false) as timed_out
{{- else -}}
pipeline as caller, '' as trigger_name, '' as table_name, false as replaces_table, false as timed_out
{{- end}}
