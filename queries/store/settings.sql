-- What cannot be set as DuckDB starts. A report opens the same files some forty times, and they never change.
set parquet_metadata_cache = true
