-- Adds the partitions whose folders exist, and drops those whose folders are gone. It touches no file.
call system.sync_partition_metadata({{text .Schema}}, {{text .Table}}, 'FULL')
