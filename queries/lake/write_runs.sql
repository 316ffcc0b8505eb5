-- Writes the activity runs that started in a month as one flat file.
copy (
    {{include "store/activity_runs.sql" .Files}}
) to {{text .To}} (format parquet, compression zstd, use_tmp_file false, kv_metadata { {{- text .Stamp.Key}}: {{text .Stamp.Value -}} })
