-- A selection for usage.sql: what a change concerns. Purchases and refunds say nothing of its level.
select *, resource as holder, subscription as part
from {{totals .}}
where charge_type = 'Usage' or charge_type like 'Unused%'
