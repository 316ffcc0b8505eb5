-- Writes a month's activity runs: those that it had, less the origins to leave out, plus those staged.
-- A file that is overwritten keeps its earlier runs, because Azure forgets them after 45 days.
copy (
    with recursive records as not materialized (
        {{- if .From}}
        -- Stored runs are numbered below zero, so that they came before any staged one.
        select -1 - file_row_number as arrival, * exclude (counted) from {{parquet .From}}
        {{- with .Without}} where origin not in (select unnest([{{texts .}}])){{end}}
        {{- end}}
        {{- if and .From .Staged}} union all by name {{end}}
        {{- if .Staged}}
        select * from {{parquet .Staged}} where cast(started as date) between {{date .Month.First}} and {{date .Month.Last}}
            or record = 'start' and cast(ended as date) between {{date .Month.First}} and {{date .Month.Last}}
        {{- end}}
        union all by name {{include "store/history_later_columns.sql" nil}}
    ),
    -- What one record tells of another is worked out anew each time, so that files can come and go in any order.
    held as not materialized (
        select * exclude (caller, trigger_name, listed_cores, listed_pool) replace (coalesce(record, '') as record) from records
    ),
    -- A run's final record ends last. Of equals, the one that says most wins, and then the newest.
    ranked as (
        select arrival, origin, id, 
            (record = 'spark' and cores is not null, ended, billed_hours is not null, resource <> '', arrival) as merit
        from held
    ),
    kept as materialized (
        select arrival, row_number() over (partition by id order by merit desc) = 1 as best
        from (select id, arg_max(arrival, merit) as arrival, max(merit) as merit from ranked group by id, origin)
    ),
    -- A row of a team's own log gives way to Azure's record of the same activity at the same time.
    doubled as (
        select own.arrival from held as own
        where own.made_id and exists (
            select 1 from held as azure
            where not azure.made_id and azure.record = '' and lower(azure.pipeline) = lower(own.pipeline) and lower(azure.activity) = lower(own.activity)
                and cast(azure.started as date) = cast(own.started as date) and azure.started <= own.ended and own.started <= azure.ended
                and (azure.resource = '' or ends_with(azure.resource, own.resource))
        )
    ),
    starts as materialized (
        select pipeline_run_id as run, max(invoked_by) as invoked_by, max(parent) as parent, max(parent_run_id) as parent_run_id
        from held where record = 'start' group by 1
    ),
    -- Each run with its ancestors. The limit ends a circle in a file that was tampered with.
    lineage as (
        select run, parent as caller, parent_run_id as above, invoked_by, 0 as depth from starts
        union all
        select lineage.run, coalesce(nullif(starts.parent, ''), caller), starts.parent_run_id, starts.invoked_by, depth + 1
        from lineage join starts on starts.run = above
        where depth < 32
    ),
    roots as (
        select run, nullif(arg_max(caller, depth), '') as caller, arg_max(invoked_by, depth) as trigger_name
        from lineage group by run
    ),
    -- A notebook's application has its session's number, or where the log has none, the nearest start and end.
    sessions as materialized (
        select step.id as step, app.id as app, app.cores, app.pool
        from held as step join held as app
            on app.started >= step.started - interval 1 minute and app.started <= step.ended
        where lower(step.type) in ('synapsenotebook', 'sparkjob') and app.record = 'spark'
            and (step.pool in ('', app.pool) or app.pool = '')
            and (step.resource = '' or ends_with(step.resource, app.resource) or ends_with(app.resource, step.resource))
            and case when step.session_id <> '' then step.session_id = app.session_id else app.ended <= step.ended + interval 10 minute end
        qualify rank() over (partition by step.id
            order by abs(epoch(app.started) - epoch(step.started)) + abs(epoch(app.ended) - epoch(step.ended))) = 1
            or step.session_id <> ''
    ),
    sized as (select step, max(cores) as listed_cores, nullif(max(pool), '') as listed_pool from sessions group by step)
    select held.* exclude (arrival), caller, trigger_name, listed_cores, listed_pool,
        best and record <> 'start' and arrival not in (from doubled) and id not in (select app from sessions) as counted
    from held join kept using (arrival)
    left join roots on roots.run = pipeline_run_id
    left join sized on sized.step = id
) to {{text .To}} (format parquet, compression zstd, row_group_size 32768)
