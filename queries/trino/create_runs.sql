-- The table over the files of lake/write_runs.sql. Dropping it leaves the files.
create table if not exists activity_runs (
    id varchar, resource varchar, pipeline varchar, pipeline_run_id varchar, activity varchar, type varchar, status varchar,
    started timestamp(6), ended timestamp(6), seconds double, runtime varchar, billed_as varchar, billed_hours double, staged_hours double,
    source varchar, sink varchar, dius double, row_count double, bytes double, copy_seconds double, queue_seconds double,
    tier varchar, cores double, startup_seconds double, sink_seconds double, sink_partitions double, pool varchar,
    caller varchar, trigger_name varchar, table_name varchar, replaces_table boolean, timed_out boolean,
    client varchar, month varchar
)
with (format = 'PARQUET', partitioned_by = array['client', 'month'], external_location = {{text .}})
