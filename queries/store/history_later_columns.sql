{{/* No rows, but the columns that the earliest files of run history lack. */ -}}
select '' as record, '' as invoked_by, '' as parent, '' as parent_run_id, '' as session_id, '' as table_name,
    false as replaces_table, false as timed_out, '' as caller, '' as trigger_name, 0e0 as listed_cores, '' as listed_pool
where false
