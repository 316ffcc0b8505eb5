-- A row per exported line.
select {{include "trino/cost_columns.sql" nil}}, client from ({{include "trino/period.sql" .}})
