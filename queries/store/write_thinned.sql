-- Writes a file again with one line per series, dated the 1st. The totals stay, so a month's effects do too.
copy (
    select * replace (
        1 as lines, ["month"] as dates, [cost] as costs, [quantity] as quantities,
        [list_sum(list_costs)] as list_costs, null::varchar[] as additional_infos
    )
    from ({{include "store/series.sql" .From}})
) to {{text .To}} (format parquet, compression zstd)
