-- The meters whose cost differs most between two sets of files.
select max(service), max(meter), sum(cost)::varchar
from (
    select currency, service, meter, meter_id, cost from ({{include "store/series.sql" .After}})
    union all
    select currency, service, meter, meter_id, -cost from ({{include "store/series.sql" .Before}})
)
where currency = {{text .Currency}}
group by coalesce(nullif(meter_id, ''), lower(service || '/' || meter))
having sum(cost) <> 0
order by abs(sum(cost)) desc, 1, 2
limit 20
