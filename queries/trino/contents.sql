-- What each file of lines says of its month, and the months with run history. Statistics in the footers let the
-- cluster skip every row group but a file's first.
select client, month, month_coverage, cast("$file_modified_time" at time zone 'UTC' as varchar)
from lines
where month_coverage is not null {{- with .}} and client in ({{texts .}}){{end}}
union all
select client, month, '', ''
from "activity_runs$partitions"
{{with .}}where client in ({{texts .}}){{end}}
union all
-- The table's own columns, under no client, and the last one that the table of runs gained.
select '', '1970-01', column_name, ''
from information_schema.columns
where table_schema = current_schema and (table_name = 'lines' or table_name = 'activity_runs' and column_name = 'timed_out')
order by 1, 2
