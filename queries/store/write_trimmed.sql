-- Writes the lines of a file that still count.
copy ({{include "store/trimmed.sql" (include "store/kept_holdings.sql" .From)}})
to {{text .To}} (format parquet, compression zstd)
