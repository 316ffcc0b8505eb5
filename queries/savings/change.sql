-- A selection for usage.sql: what a change concerns. Of purchases, only a monthly fee says anything of its level.
select *, resource as holder, subscription as part
from {{totals .}}
where charge_type = 'Usage' or charge_type like 'Unused%'
    or charge_type = 'Purchase' and frequency = 'Recurring' and pricing_model not in ('Reservation', 'SavingsPlan')
