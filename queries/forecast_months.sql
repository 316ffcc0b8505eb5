-- Each month's cost: its usage, and all else.
select "month", cast(sum(case when used then cost end) as varchar), cast(sum(case when not used then cost end) as varchar)
from (select "month", cost, charge_type = 'Usage' or charge_type like 'Unused%' as used from {{totals .}})
group by "month"
