-- The activity runs that a user's query sees while a month of them is damaged: reading any fails.
select * from ({{include "store/activity_runs.sql" nil}})
union all
select cast_to_type(fault, columns(* exclude (fault)))
from (select unnest(error({{text .Error}})::varchar[]) as fault)
left join ({{include "store/activity_runs.sql" nil}}) on true
