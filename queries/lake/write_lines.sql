-- Writes a month's lines as one flat file. Client, basis and month are in its path, as Spark requires.
-- The month's coverage rides on the first line, so that a single swap replaces both.
copy (
    select
        * exclude (series, position, days, weekend_quantity, thinned),
        {{text .Covered}} as month_days_covered,
        {{.Closed}} as month_closed,
        -- A thinned line stands for the days on which its series was charged.
        case when thinned then days end as thinned_days,
        case when thinned then weekend_quantity end as thinned_weekend_quantity,
        case when series = 1 and position = 1 then {{text .About}} end as month_coverage
    from (
        select
            unnest(dates) as date, unnest(costs) as cost, unnest(quantities) as quantity,
            {{include "lake/descriptions.sql" nil}},
            series, generate_subscripts(dates, 1) as position, days, weekend_quantity,
            {{.Thinned}} and lines = 1 and dates[1] = "month" as thinned
        from (
            select *, row_number() over () as series
            from ({{include "store/attributed.sql" (include "store/series.sql" .Files)}})
        )
    )
) to {{text .To}} (format parquet, compression zstd, use_tmp_file false, kv_metadata { {{- text .Stamp.Key}}: {{text .Stamp.Value -}} })
