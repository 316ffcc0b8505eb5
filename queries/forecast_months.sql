-- Each month's cost: its usage, and all else. The quantity under commitments only shows whether cover has changed.
select "month", cast(sum(case when used then cost end) as varchar), cast(sum(case when not used then cost end) as varchar),
    cast(coalesce(sum(case when used and pricing_model in ('Reservation', 'SavingsPlan') then quantity end), 0) as double)
from (select *, charge_type = 'Usage' or charge_type like 'Unused%' as used from {{totals .}})
group by "month"
