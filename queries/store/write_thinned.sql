-- Writes a file again with one line per series, dated the 1st. The totals stay, so a month's effects do too.
copy (
    select * replace (1 as lines, ["month"] as dates, [cost] as costs, [quantity] as quantities)
    from ({{include "store/series.sql" .From}})
) to {{text .To}} (format parquet, compression zstd)
