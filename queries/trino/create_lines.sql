-- The table over the files of lake/write_lines.sql. Dropping it leaves the files.
create table if not exists lines (
    {{range columns}}{{.Name}} {{type .}}, {{end}}
    month_days_covered varchar, month_closed boolean, thinned_days integer, thinned_weekend_quantity decimal(38, 18),
    month_coverage varchar, cost_basis varchar,
    client varchar, basis varchar, month varchar
)
comment 'Actual and amortized lines: never sum without choosing a basis. The views costs and amortized_costs do.'
with (format = 'PARQUET', partitioned_by = array['client', 'basis', 'month'], external_location = {{text .}})
