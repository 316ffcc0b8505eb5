copy (from query({{text .Query}})) to {{text .To}} (format parquet, compression zstd, use_tmp_file false)
