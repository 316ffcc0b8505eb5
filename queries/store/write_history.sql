-- Writes a month's activity runs: those that it had, less the origins to leave out, plus those staged.
-- A file that is overwritten keeps its earlier runs, because Azure forgets them after 45 days.
copy (
    with held as not materialized (
        {{- if .From}}
        -- Stored runs are numbered below zero, so that they came before any staged one.
        select -1 - file_row_number as arrival, * exclude (counted) from {{parquet .From}}
        {{- with .Without}} where origin not in (select unnest([{{texts .}}])){{end}}
        {{- end}}
        {{- if and .From .Staged}} union all by name {{end}}
        {{- if .Staged}}
        select * from {{parquet .Staged}} where cast(started as date) between {{date .Month.First}} and {{date .Month.Last}}
        {{- end}}
    ),
    -- A run's final record ends last. Of equals, the one that says most wins, and then the newest.
    ranked as (
        select arrival, origin, id, (ended, billed_hours is not null, resource <> '', arrival) as merit from held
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
            where not azure.made_id and lower(azure.pipeline) = lower(own.pipeline) and lower(azure.activity) = lower(own.activity)
                and cast(azure.started as date) = cast(own.started as date) and azure.started <= own.ended and own.started <= azure.ended
                and (azure.resource = '' or ends_with(azure.resource, own.resource))
        )
    )
    select held.* exclude (arrival), best and arrival not in (from doubled) as counted
    from held join kept using (arrival)
) to {{text .To}} (format parquet, compression zstd, row_group_size 32768)
