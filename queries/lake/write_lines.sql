-- Writes a month's lines as one flat file. Client, basis and month are in its path, as Spark requires, and cost_basis
-- repeats the basis for whoever is handed one file. The month's coverage rides on the first line, so that a single
-- swap replaces both.
copy (
    select
        date, cost, quantity, {{names descriptions}},
        {{text .Covered}} as month_days_covered,
        {{.Closed}} as month_closed,
        -- A thinned line stands for the days on which its series was charged.
        case when thinned then days end as thinned_days,
        case when thinned then weekend_quantity end as thinned_weekend_quantity,
        case when series = 1 and position = 1 then {{text .About}} end as month_coverage,
        {{text .Basis}} as cost_basis
    from (
        select *, {{.Thinned}} and lines = 1 and first_date = "month" as thinned
        from ({{include "store/each_line.sql" (printf "select *, row_number() over () as series from (%s)" (include "store/series.sql" .Files))}})
    )
) to {{text .To}} (format parquet, compression zstd, use_tmp_file false, kv_metadata { {{- text .Stamp.Key}}: {{text .Stamp.Value -}} })
