-- A row if the scope holds any line.
select 1 from {{totals .}} limit 1
