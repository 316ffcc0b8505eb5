-- A row per series and month.
select * exclude (dates, costs, quantities) from ({{include "store/attributed.sql" .}})
