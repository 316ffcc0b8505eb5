-- A row per exported line.
select {{names columns}}, client from ({{include "trino/period.sql" .}})
