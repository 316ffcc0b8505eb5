-- Turns the runs that ingest staged as text into Parquet. arrival numbers them in the order that they were read.
copy (
    select * replace (make_timestamp(started) as started, make_timestamp(ended) as ended)
    from read_csv({{literalPath .From}}, auto_detect = false, header = false, hive_partitioning = false,
        delim = ',', quote = '"', escape = '"', new_line = '\n', buffer_size = 4194304,
        force_not_null = ['resource', 'pipeline_run_id', 'activity', 'type', 'runtime', 'source', 'sink', 'pool', 'billed_as', 'tier',
            'pipeline', 'record', 'invoked_by', 'parent', 'parent_run_id', 'session_id', 'table_name'],
        columns = {
            arrival: 'bigint', origin: 'varchar', id: 'varchar', made_id: 'boolean', resource: 'varchar', pipeline: 'varchar',
            pipeline_run_id: 'varchar', activity: 'varchar', type: 'varchar', status: 'varchar', started: 'bigint', ended: 'bigint',
            runtime: 'varchar', source: 'varchar', sink: 'varchar', pool: 'varchar', billed_as: 'varchar', tier: 'varchar',
            record: 'varchar', invoked_by: 'varchar', parent: 'varchar', parent_run_id: 'varchar', session_id: 'varchar',
            table_name: 'varchar', replaces_table: 'boolean', timed_out: 'boolean',
            billed_hours: 'double', staged_hours: 'double', dius: 'double', row_count: 'double', bytes: 'double',
            copy_seconds: 'double', queue_seconds: 'double', cores: 'double', startup_seconds: 'double',
            sink_seconds: 'double', sink_partitions: 'double'
        })
) to {{text .To}} (format parquet, row_group_size 32768)
