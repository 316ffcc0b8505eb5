-- A scope's cost by meter: the figures that a final report keeps.
select meter_id, service, meter, cast(sum(cost) as varchar)
from {{totals .}}
group by meter_id, service, meter
order by meter_id, service, meter
