-- Each subscription's cost by day: its usage, and all else.
select subscription, "date",
    cast(sum(case when used then cost end) as varchar), cast(sum(case when not used then cost end) as varchar)
from (select subscription, "date", cost, charge_type = 'Usage' or charge_type like 'Unused%' as used from {{lines .}})
group by subscription, "date"
order by "date", subscription
